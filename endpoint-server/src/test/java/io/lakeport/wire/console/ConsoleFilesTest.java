package io.lakeport.wire.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.testing.Http;
import io.lakeport.testing.TestServer;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleFilesTest {
    private final Http stranger = new Http(TestServer.shared(), "nobody");

    @Test
    void thePageAndAllThatItLoadsComeFromTheServer() throws Exception {
        HttpResponse<String> page = stranger.get("/");
        List<String> files = Pattern.compile("(?:src|href)=\"([^#\"]+)\"")
                .matcher(page.body())
                .results()
                .map(link -> link.group(1))
                .toList();

        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(files).contains("console/main.js", "console/codemirror.js");
        for (String file : files) {
            assertThat(stranger.get("/" + file).statusCode()).as(file).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"..%2Flogback.xml", "..%2Fconsole%2Fmain.js", "missing.js", ""})
    void nothingElseIsServed(String name) throws Exception {
        assertThat(stranger.get("/console/" + name).statusCode()).isEqualTo(404);
    }
}
