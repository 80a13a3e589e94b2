package io.lakeport.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.Testcontainers;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.images.builder.Transferable;

/** FreeTDS's {@code tsql}, a client written in C: in a container where Docker runs, else from PATH. */
public final class FreeTds {
    private FreeTds() {}

    /** What it prints for a script, with tabs between the columns. Skips the test if there is no way to run it. */
    public static String run(int port, String password, String version, String script)
            throws IOException, InterruptedException {
        Map<String, String> environment = Map.of("TDSVER", version, "LC_ALL", "C.UTF-8");
        if (!DockerClientFactory.instance().isDockerAvailable()) {
            assumeTrue(Program.isOnPath("tsql"), "This test needs Docker, or FreeTDS's tsql on PATH");
            return Program.run(command("127.0.0.1", port, password), environment, script)
                    .output();
        }
        Testcontainers.exposeHostPorts(port);
        ImageFromDockerfile image = new ImageFromDockerfile("lakeport-test-freetds", false)
                .withDockerfileFromBuilder(file -> file.from("debian:12-slim")
                        .run("apt-get update && apt-get install -y --no-install-recommends freetds-bin"));
        try (GenericContainer<?> container = new GenericContainer<>(image)) {
            container.withEnv(environment).withCopyToContainer(Transferable.of(script), "/script.sql");
            container.withCommand("sleep", "infinity").start();
            String command = String.join(" ", command("host.testcontainers.internal", port, password));
            return container
                    .execInContainer("sh", "-c", command + " </script.sql 2>&1")
                    .getStdout();
        }
    }

    private static List<String> command(String host, int port, String password) {
        return List.of("tsql", "-H", host, "-p", Integer.toString(port), "-U", "sa", "-P", password, "-o", "q");
    }
}
