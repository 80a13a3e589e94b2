package io.lakeport.storage.cloud;

import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.Status;
import io.lakeport.storage.StoreException;
import io.lakeport.storage.objects.Bucket;
import io.lakeport.storage.objects.ObjectStore;
import io.lakeport.storage.objects.StoreFailures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A bucket of S3, or of a store that speaks its protocol. */
final class S3Store implements ObjectStore, AutoCloseable {
    private static final int LARGEST_PAGE = 1000;
    private static final Pattern STS_STATUS = Pattern.compile("Service: Sts, Status Code: (\\d{3})");

    private final String bucket;
    private final AwsCredentialsProvider credentials;
    private final S3Client client;

    S3Store(String bucket, StoreAccess.S3 access) {
        this.bucket = bucket;
        credentials = credentials(access);
        // With the region and the mode given, the SDK asks no metadata service for them.
        S3ClientBuilder builder = S3Client.builder()
                .region(region(access))
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(credentials)
                .forcePathStyle(access.pathStyle())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .overrideConfiguration(options -> options.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(256)
                        .connectionTimeout(Duration.ofSeconds(5))
                        .socketTimeout(Duration.ofSeconds(10))
                        .proxyConfiguration(ProxyConfiguration.builder()
                                .useEnvironmentVariableValues(!access.isOnLoopback())
                                .useSystemPropertyValues(!access.isOnLoopback())
                                .build()));
        if (access.endpoint() != null) {
            builder.endpointOverride(access.endpoint());
        }
        client = builder.build();
    }

    private static Region region(StoreAccess.S3 access) {
        return Stream.of(access.region(), System.getenv("AWS_REGION"), System.getenv("AWS_DEFAULT_REGION"))
                .filter(name -> name != null && !name.isBlank())
                .findFirst()
                .map(Region::of)
                .orElse(Region.US_EAST_1);
    }

    private static AwsCredentialsProvider credentials(StoreAccess.S3 access) {
        if (access.accessKey() == null) {
            return DefaultCredentialsProvider.builder().build();
        }
        return StaticCredentialsProvider.create(
                access.sessionToken() == null
                        ? AwsBasicCredentials.create(access.accessKey(), access.secretKey())
                        : AwsSessionCredentials.create(access.accessKey(), access.secretKey(), access.sessionToken()));
    }

    @Override
    public Page list(String prefix, String from, @Nullable String token, int most) throws IOException {
        ListObjectsV2Response page = send(
                false,
                () -> client.listObjectsV2(request -> request.bucket(bucket)
                        .prefix(prefix)
                        .delimiter("/")
                        .encodingType(EncodingType.URL)
                        .startAfter(from.isEmpty() ? null : from)
                        .continuationToken(token)
                        .maxKeys(Math.min(most, LARGEST_PAGE))));
        // The SDK takes any body, even none, for a listing of nothing.
        if (page.isTruncated() == null || (page.isTruncated() && page.nextContinuationToken() == null)) {
            throw StoreFailures.incomplete();
        }
        List<Entry> entries = new ArrayList<>();
        page.commonPrefixes().forEach(folder -> entries.add(new Entry(folder.prefix(), Entry.Type.FOLDER)));
        for (S3Object file : page.contents()) {
            Status status = new Status(false, file.size(), file.lastModified(), Objects.toString(file.eTag(), ""));
            entries.add(new Entry(file.key(), Entry.Type.FILE, status));
        }
        return new Page(entries, page.isTruncated() ? page.nextContinuationToken() : null);
    }

    @Override
    public Status head(String key) throws IOException {
        HeadObjectResponse head = send(
                true, () -> client.headObject(request -> request.bucket(bucket).key(key)));
        String tag = Bucket.tag(head.eTag());
        return new Status(false, head.contentLength(), head.lastModified(), tag);
    }

    @Override
    public Reply read(String key, long offset, int length, @Nullable String tag) throws IOException {
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(bucket)
                .key(key)
                .range("bytes=" + offset + "-" + (offset + length - 1))
                .ifMatch(tag == null ? null : '"' + tag + '"')
                .build();
        return send(false, () -> {
            try (ResponseInputStream<GetObjectResponse> body = client.getObject(request)) {
                GetObjectResponse head = body.response();
                return new Reply(body.readNBytes(length), head.contentLength(), head.contentRange(), head.eTag());
            }
        });
    }

    @Override
    public boolean hasRealFolders() {
        return false;
    }

    private <T> T send(boolean isHead, Request<T> request) throws IOException {
        try {
            credentials.resolveCredentials();
        } catch (RuntimeException none) {
            throw noCredentials(none);
        }
        try {
            return request.send();
        } catch (AwsServiceException refused) {
            Optional<AwsErrorDetails> details = Optional.ofNullable(refused.awsErrorDetails());
            String code =
                    isHead ? null : details.map(AwsErrorDetails::errorCode).orElse(null);
            throw StoreFailures.ofReply(
                    refused.statusCode(),
                    code,
                    isHead,
                    name -> details.map(AwsErrorDetails::sdkHttpResponse)
                            .flatMap(reply -> reply.firstMatchingHeader(name)));
        } catch (IOException | RuntimeException broken) {
            throw StoreFailures.ofTransport(broken);
        }
    }

    /**
     * STS and the services behind a role can fail for a moment, which cannot be told from there being no role. The chain
     * keeps only its providers' messages, and those can quote secrets.
     */
    private static StoreException noCredentials(RuntimeException failure) {
        Matcher sts = STS_STATUS.matcher(String.valueOf(failure.getMessage()));
        String cause;
        if (sts.find()) {
            cause = "STS answered HTTP " + sts.group(1);
        } else if (System.getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != null) {
            cause = "STS did not answer, or the web identity's token cannot be read";
        } else if (System.getenv().keySet().stream().anyMatch(name -> name.startsWith("AWS_CONTAINER_CREDENTIALS_"))) {
            cause = "the service of the container's role gave none";
        } else {
            cause = "the environment, the profile and the instance's role gave none."
                    + " Set accessKey and secretKey under storage.s3, or give the server a role";
        }
        return new StoreException("no credentials could be had: " + cause, true);
    }

    @Override
    public void close() {
        client.close();
    }

    private interface Request<T> {
        T send() throws IOException;
    }
}
