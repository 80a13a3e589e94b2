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
public enum Toolbox {
    PYTHON(
            "python",
            "python=3.13 pyodbc pymssql sqlalchemy pandas",
            "-c",
            "import pyodbc, pymssql, sqlalchemy, pandas"),
    NODE("node", "nodejs=20 && npm install --prefix / tedious@19", "-e", "require.resolve('tedious')"),
    POWERSHELL("pwsh", "powershell"),
    SQLCMD("sqlcmd", "go-sqlcmd"),
    SUPERSET("python", "superset pyodbc freetds 'flask-limiter<3.12' 'marshmallow<4' 'setuptools<81'"),
    /** Microsoft's ODBC driver and SQL Tools Service, and dbt. */
    MICROSOFT(
            "python",
            "python=3.13 pip pyodbc krb5 libtool && pip install mssql-python 'dbt-core<1.12' 'dbt-sqlserver<1.12'"
                    + " && pip install --no-deps mssql-cli==1.0.0"
                    + " && micromamba create -y -p /dotnet-2 -c conda-forge openssl=1.0.2 icu=58"),
    POLARS("python", "polars connectorx pyarrow"),
    R("Rscript", "r-base r-dbi r-odbc freetds", "-e", "library(odbc)");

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

    public static String script(String name) {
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
        command.addAll(environment(host, port));
        command.add(hasDocker ? program : local().toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static List<String> environment(String host, int port) {
        return List.of(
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
                "SQLCMDPASSWORD=" + TestServer.PASSWORD);
    }

    /** As {@link #command}, for a program that trusts the certificate, and so must call the server by a name that it holds. */
    public List<String> commandOnHost(int port, Path certificate, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(environment("localhost", port));
        command.addAll(List.of("SSL_CERT_FILE=" + certificate, local().toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** A path at which the program finds a copy of the file. */
    String share(Path file) {
        if (DockerClientFactory.instance().isDockerAvailable()) {
            container().copyFileToContainer(MountableFile.forHostPath(file), file.toString());
        }
        return file.toString();
    }

    private Path local() throws IOException, InterruptedException {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, sought()))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent() && passesProbe(found.get()), "This test needs Docker, or on PATH: " + packages);
        return sought().equals(program) ? found.get() : found.get().toRealPath().resolveSibling(program);
    }

    /** A Python with packages of its own is found through a program that stands beside it. */
    private String sought() {
        return switch (this) {
            case SUPERSET -> "superset";
            case MICROSOFT -> "dbt";
            case POLARS -> "Rscript";
            default -> program;
        };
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
                            .env("DOTNET_2_LIBRARIES", "/dotnet-2/lib")
                            .env("LD_LIBRARY_PATH", "/opt/conda/lib")
                            .run("micromamba install -y -n base -c conda-forge " + packages)));
            container.withCopyFileToContainer(MountableFile.forHostPath(SCRIPTS), SCRIPTS.toString());
            container.withAccessToHost(true).withCommand("sleep", "infinity").start();
        }
        return container;
    }
}
