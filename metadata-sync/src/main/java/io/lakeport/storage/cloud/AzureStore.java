package io.lakeport.storage.cloud;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.Configuration;
import com.azure.core.util.Context;
import com.azure.identity.AzureAuthorityHosts;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import com.microsoft.aad.msal4j.MsalException;
import io.lakeport.storage.Storage.Entry;
import io.lakeport.storage.Storage.Status;
import io.lakeport.storage.StoreException;
import io.lakeport.storage.objects.Bucket;
import io.lakeport.storage.objects.ObjectStore;
import io.lakeport.storage.objects.StoreFailures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A container of Blob Storage or ADLS Gen2, or a workspace of OneLake. All three answer the Blob API. */
final class AzureStore implements ObjectStore {
    /** The first whose listings can start at a name. */
    private static final BlobServiceVersion VERSION = BlobServiceVersion.V2026_02_06;

    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");
    private static final Pattern ENTRA_CODE = Pattern.compile("AADSTS\\d+");

    /** Entra's own faults, time-outs and throttling. */
    private static final Set<String> PASSING_ENTRA_CODES =
            Set.of("AADSTS50000", "AADSTS50087", "AADSTS90012", "AADSTS90024", "AADSTS90033", "AADSTS90055");

    private static final Duration LONGEST_READ = Duration.ofMinutes(2);

    private final BlobContainerClient container;

    AzureStore(String host, String account, String containerName, StoreAccess.Azure access) {
        HttpClient http = AzureHttp.client(access);
        BlobServiceClientBuilder builder = new BlobServiceClientBuilder()
                .endpoint(Objects.toString(access.endpoint(), "https://" + host))
                .serviceVersion(VERSION)
                .httpClient(http)
                .retryOptions(new RequestRetryOptions(RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
        StoreAccess.ServicePrincipal principal = access.principal();
        if (access.accountKey() != null) {
            builder.credential(new StorageSharedKeyCredential(account, access.accountKey()));
        } else if (access.sas() != null) {
            builder.sasToken(access.sas());
        } else if (principal != null) {
            builder.credential(new ClientSecretCredentialBuilder()
                    .tenantId(principal.tenantId())
                    .clientId(principal.clientId())
                    .clientSecret(principal.clientSecret())
                    .authorityHost(authority(host))
                    .httpClient(http)
                    .build());
        } else {
            builder.credential(new DefaultAzureCredentialBuilder()
                    .authorityHost(authority(host))
                    .httpClient(http)
                    .build());
        }
        container = builder.buildClient().getBlobContainerClient(containerName);
    }

    /** Each of Azure's clouds has its own sign-in service. */
    private static String authority(String host) {
        String ofCloud = host.endsWith(".usgovcloudapi.net")
                ? AzureAuthorityHosts.AZURE_GOVERNMENT
                : host.endsWith(".chinacloudapi.cn")
                        ? AzureAuthorityHosts.AZURE_CHINA
                        : AzureAuthorityHosts.AZURE_PUBLIC_CLOUD;
        return Configuration.getGlobalConfiguration().get(Configuration.PROPERTY_AZURE_AUTHORITY_HOST, ofCloud);
    }

    @Override
    public Page list(String prefix, String from, @Nullable String token, int most) throws IOException {
        ListBlobsOptions options = new ListBlobsOptions()
                .setPrefix(prefix.isEmpty() ? null : checked(prefix))
                .setStartFrom(from.isEmpty() ? null : from)
                .setMaxResultsPerPage(most);
        PagedResponse<BlobItem> page = send(() -> {
            var listing = container.listBlobsByHierarchy("/", options, null);
            return (token == null ? listing.iterableByPage() : listing.iterableByPage(token))
                    .iterator()
                    .next();
        });
        List<Entry> entries = new ArrayList<>();
        for (BlobItem item : page.getValue()) {
            BlobItemProperties file = item.getProperties();
            entries.add(
                    Boolean.TRUE.equals(item.isPrefix())
                            ? new Entry(item.getName(), Entry.Type.FOLDER)
                            : new Entry(
                                    item.getName(),
                                    Entry.Type.FILE,
                                    new Status(
                                            false,
                                            file.getContentLength(),
                                            file.getLastModified().toInstant(),
                                            Objects.toString(file.getETag(), ""))));
        }
        String next = page.getContinuationToken();
        return new Page(entries, next == null || next.isEmpty() ? null : next);
    }

    @Override
    public Status head(String key) throws IOException {
        BlobClient blob = container.getBlobClient(checked(key));
        BlobProperties head = send(blob::getProperties);
        String tag = Bucket.tag(head.getETag());
        boolean isFolder = head.getMetadata() != null
                && head.getMetadata().keySet().stream().anyMatch("hdi_isfolder"::equalsIgnoreCase);
        return new Status(isFolder, head.getBlobSize(), head.getLastModified().toInstant(), tag);
    }

    @Override
    public Reply read(String key, long offset, int length, @Nullable String tag) throws IOException {
        BlobClient blob = container.getBlobClient(checked(key));
        return send(() -> {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            HttpHeaders head = blob.downloadStreamWithResponse(
                            body,
                            new BlobRange(offset, (long) length),
                            new DownloadRetryOptions().setMaxRetryRequests(0),
                            new BlobRequestConditions().setIfMatch(tag == null ? null : '"' + tag + '"'),
                            false,
                            LONGEST_READ,
                            Context.NONE)
                    .getHeaders();
            String size = head.getValue(HttpHeaderName.CONTENT_LENGTH);
            return new Reply(
                    body.toByteArray(),
                    size == null ? null : Long.valueOf(size),
                    head.getValue(HttpHeaderName.CONTENT_RANGE),
                    head.getValue(HttpHeaderName.ETAG));
        });
    }

    @Override
    public boolean hasRealFolders() {
        return true;
    }

    /** The service takes a backslash for a slash, so {@code \..\} could lead out of an allowed folder. */
    private static String checked(String key) throws StoreException {
        if (key.indexOf('\\') >= 0) {
            throw new StoreException("a name in Azure Storage cannot hold a backslash", false);
        }
        return key;
    }

    private static <T> T send(Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (RuntimeException failure) {
            throw translate(failure);
        }
    }

    private static IOException translate(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Matcher entra = ENTRA_CODE.matcher(String.valueOf(cause.getMessage()));
            if (entra.find()) {
                return PASSING_ENTRA_CODES.contains(entra.group())
                        ? new StoreException("Microsoft Entra failed (" + entra.group() + ")", true)
                        : new StoreException("Microsoft Entra refused the credentials (" + entra.group() + ")", false);
            } else if (cause instanceof ClientAuthenticationException || cause instanceof MsalException) {
                // A managed identity's service that is away for a moment looks like no identity at all.
                return new StoreException(
                        "no token could be had from Microsoft Entra. Check the credentials under storage.azure", true);
            } else if (cause instanceof HttpResponseException refused && refused.getResponse() != null) {
                HttpResponse reply = refused.getResponse();
                return StoreFailures.ofReply(
                        reply.getStatusCode(),
                        reply.getHeaders().getValue(ERROR_CODE),
                        false,
                        name -> Optional.ofNullable(reply.getHeaderValue(HttpHeaderName.fromString(name))));
            }
        }
        return StoreFailures.ofTransport(failure);
    }
}
