package io.lakeport.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.lakeport.testing.Program;
import io.lakeport.testing.TestServer;
import io.lakeport.wire.tls.ServerCertificate;
import java.io.DataInputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged driver, in a JVM with nothing else on its class path. */
class DriverJarIT {
    private static final String JAR = "../jdbc-driver/target/lakeport-jdbc.jar";
    private static final int JAVA_11 = 55;
    private static final String CLIENT = """
            import java.sql.*;

            class Client {
                public static void main(String[] urls) {
                    for (String url : urls) {
                        try (Connection connection = DriverManager.getConnection(url, "sa", System.getenv("PASSWORD"))) {
                            ResultSet rows = connection.createStatement().executeQuery("SELECT COUNT(*) FROM stockline.stores");
                            rows.next();
                            System.out.println(DriverManager.getDriver(url).getClass().getName() + " " + rows.getInt(1));
                            rows.getInt(2);
                        } catch (SQLException e) {
                            System.out.println(e.getMessage());
                        }
                    }
                }
            }
            """;

    private final TestServer server = TestServer.shared();
    private final String ours = "jdbc:lakeport://127.0.0.1:" + server.port() + "/lh_raw";
    private final String microsofts = server.url() + ";databaseName=lh_raw";

    @TempDir
    Path folder;

    @Test
    void worksAloneAndTakesNoOtherUrls() throws Exception {
        Path pem = Files.writeString(
                folder.resolve("a.pem"),
                ServerCertificate.of(server.configuration()).publicPem());

        assertThat(run(JAR, ours + "?serverCertificate=" + pem, microsofts, ours))
                .contains("io.lakeport.jdbc.LakeportDriver 23", "The index 2 is out of range.")
                .contains("No suitable driver found for jdbc:sqlserver:", "unable to find valid certification path");
    }

    @Test
    void sitsBesideMicrosoftsDriver() throws Exception {
        Path theirs = Path.of(SQLServerDriver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        assertThat(run(JAR + File.pathSeparator + theirs, microsofts, ours + "?trustServerCertificate=true"))
                .contains("com.microsoft.sqlserver.jdbc.SQLServerDriver 23", "io.lakeport.jdbc.LakeportDriver 23");
    }

    @Test
    void holdsOnlyItsOwnPackagesInJava11Bytecode() throws Exception {
        try (JarFile jar = new JarFile(JAR)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    assertThat(entry.getName()).startsWith("io/lakeport/jdbc/");
                    assertThat((short) new DataInputStream(jar.getInputStream(entry)).readLong())
                            .isLessThanOrEqualTo((short) JAVA_11);
                }
            }
        }
    }

    private String run(String classPath, String... urls) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path source = Files.writeString(folder.resolve("Client.java"), CLIENT);
        List<String> command =
                new ArrayList<>(List.of(java, "-Duser.language=en", "-cp", classPath, source.toString()));
        command.addAll(List.of(urls));
        return Program.run(command, Map.of("PASSWORD", TestServer.PASSWORD), "").output();
    }
}
