package io.lakeport.clients;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lakeport.testing.Program;
import io.lakeport.testing.TestServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.Testcontainers;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.utility.MountableFile;

/** The programs that run the scripts in {@code src/test/clients}: in a container where Docker runs, else from PATH. */
enum Toolbox {
    PYTHON(
            "python",
            "python=3.13 pyodbc pymssql sqlalchemy pandas",
            "-c",
            "import pyodbc, pymssql, sqlalchemy, pandas"),
    NODE("node", "nodejs=20 && npm install --prefix / tedious@19", "-e", "require.resolve('tedious')"),
    POWERSHELL("pwsh", "powershell"),
    SQLCMD("sqlcmd", "go-sqlcmd"),
    SUPERSET("python", "superset pyodbc freetds 'flask-limiter<3.12' 'marshmallow<4' 'setuptools<81'");

    static final Path SCRIPTS = Path.of("src/test/clients").toAbsolutePath();

    private final String program;
    private final String packages;
    /** Arguments with which the program fails unless it has the libraries that are needed. */
    private final List<String> probe;

    private GenericContainer<?> container;

    Toolbox(String program, String packages, String... probe) {
        this.program = program;
        this.packages = packages;
        this.probe = List.of(probe);
    }

    static String script(String name) {
        return SCRIPTS.resolve(name).toString();
    }

    /** The command that runs it, with the way to the server in its environment. Skips the test if there is none. */
    List<String> command(int port, String... arguments) throws IOException, InterruptedException {
        boolean hasDocker = DockerClientFactory.instance().isDockerAvailable();
        String host = hasDocker ? "host.testcontainers.internal" : "127.0.0.1";
        List<String> command = new ArrayList<>();
        if (hasDocker) {
            Testcontainers.exposeHostPorts(port);
            command.addAll(List.of("docker", "exec", "-i", container().getContainerId()));
        }
        command.addAll(List.of(
                "env",
                "LC_ALL=C.UTF-8",
                "TZ=UTC",
                "PYTHONDONTWRITEBYTECODE=1",
                "POWERSHELL_TELEMETRY_OPTOUT=1",
                "POWERSHELL_UPDATECHECK=Off",
                "LAKEPORT_HOST=" + host,
                "LAKEPORT_PORT=" + port,
                "LAKEPORT_PASSWORD=" + TestServer.PASSWORD,
                "SQLCMDSERVER=tcp:" + host + "," + port,
                "SQLCMDPASSWORD=" + TestServer.PASSWORD,
                hasDocker ? program : local().toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    private Path local() throws IOException, InterruptedException {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, this == SUPERSET ? "superset" : program))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent() && passesProbe(found.get()), "This test needs Docker, or on PATH: " + packages);
        // Superset's own Python stands beside it.
        return this == SUPERSET ? found.get().toRealPath().resolveSibling(program) : found.get();
    }

    private boolean passesProbe(Path found) throws IOException, InterruptedException {
        List<String> command =
                Stream.concat(Stream.of(found.toString()), probe.stream()).toList();
        return probe.isEmpty() || Program.run(command, Map.of(), "").status() == 0;
    }

    /** Testcontainers removes it when the tests end. */
    private synchronized GenericContainer<?> container() {
        if (container == null) {
            container = new GenericContainer<>(new ImageFromDockerfile()
                    .withDockerfileFromBuilder(file -> file.from("mambaorg/micromamba:2")
                            .user("root")
                            .env("PATH", "/opt/conda/bin:/usr/bin:/bin")
                            .env("NODE_PATH", "/node_modules")
                            .run("micromamba install -y -n base -c conda-forge " + packages)));
            container.withCopyFileToContainer(MountableFile.forHostPath(SCRIPTS), SCRIPTS.toString());
            container.withAccessToHost(true).withCommand("sleep", "infinity").start();
        }
        return container;
    }
}
