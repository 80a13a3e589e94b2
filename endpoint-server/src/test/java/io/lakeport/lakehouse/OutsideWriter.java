package io.lakeport.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeport.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.ImageFromDockerfile;

/** Runs the programs in {@code src/test/writers}: in a container where Docker runs, else from this machine. */
final class OutsideWriter {
    private static final Path PROGRAMS = Path.of("src/test/writers").toAbsolutePath();

    private OutsideWriter() {}

    /** Returns what the program printed. Skips the test if there is no way to run it. */
    static String deltaRs(Path tables) throws IOException, InterruptedException {
        return python("delta_rs.py", tables);
    }

    static String python(String program, Path tables) throws IOException, InterruptedException {
        List<String> command = List.of("python3", PROGRAMS.resolve(program).toString(), tables.toString());
        if (hasDocker()) {
            return inContainer(
                    new ImageFromDockerfile("lakeport-test-delta-rs", false)
                            .withDockerfileFromBuilder(
                                    file -> file.from("python:3.13-slim").run("pip install deltalake pyarrow")),
                    command,
                    tables);
        }
        assumeTrue(
                Program.isOnPath("python3")
                        && Program.run(List.of("python3", "-c", "import deltalake, pyarrow"), Map.of(), "")
                                        .status()
                                == 0,
                "This test needs Docker, or a python3 on PATH that has deltalake and pyarrow");
        return here(command);
    }

    static String spark(Path tables) throws IOException, InterruptedException {
        if (hasDocker()) {
            return inContainer(
                    new ImageFromDockerfile("lakeport-test-spark", false)
                            .withFileFromPath("pom.xml", PROGRAMS.resolve("pom.xml"))
                            .withDockerfileFromBuilder(file -> file.from("maven:3-eclipse-temurin-17")
                                    .copy("pom.xml", "/pom.xml")
                                    .run("mvn -B -q -f /pom.xml -Dspark.home=/spark")),
                    sparkCommand("/spark", tables),
                    tables);
        }
        String home = System.getenv("SPARK_HOME");
        assumeTrue(home != null, "This test needs Docker, or a SPARK_HOME whose jars include Delta's");
        return here(sparkCommand(home, tables));
    }

    private static List<String> sparkCommand(String home, Path tables) {
        List<String> command =
                new ArrayList<>(List.of("java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        for (String opened :
                List.of("java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar")) {
            command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
        }
        command.addAll(List.of("-cp", home + "/jars/*", PROGRAMS + "/SaveAsTable.java", tables.toString()));
        return command;
    }

    private static boolean hasDocker() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    private static String here(List<String> command) throws IOException, InterruptedException {
        Program program = Program.run(command, Map.of("SPARK_LOCAL_IP", "127.0.0.1"), "");
        assertThat(program.status()).as(program.output()).isZero();
        return program.output();
    }

    private static String inContainer(ImageFromDockerfile image, List<String> command, Path tables)
            throws IOException, InterruptedException {
        try (GenericContainer<?> container = new GenericContainer<>(image)) {
            container
                    .withFileSystemBind(PROGRAMS.toString(), PROGRAMS.toString(), BindMode.READ_ONLY)
                    .withFileSystemBind(tables.toString(), tables.toString(), BindMode.READ_WRITE)
                    .withCommand("sleep", "infinity")
                    .start();
            ExecResult result = container.execInContainer(command.toArray(String[]::new));
            // The container's user is not the one who cleans up.
            container.execInContainer("chmod", "-R", "a+rwX", tables.toString());
            assertThat(result.getExitCode()).as(result.getStderr()).isZero();
            return result.getStdout();
        }
    }
}
