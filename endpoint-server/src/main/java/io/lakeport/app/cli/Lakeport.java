package io.lakeport.app.cli;

import io.lakeport.config.StartException;
import io.lakeport.jdbc.LakeportDriver;
import io.lakeport.tsql.error.SqlException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code lakeport} command. */
@Command(
        name = "lakeport",
        description = "Serves Delta lakehouses as a read-only SQL Server.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        versionProvider = Lakeport.Version.class)
public final class Lakeport {
    static final int FINE = 0;
    static final int ROWS_FOUND = 1;
    static final int COULD_NOT_RUN = 2;

    private Lakeport() {}

    public static void main(String[] arguments) {
        int status = COULD_NOT_RUN;
        try {
            status = run(System.getenv(), utf8(FileDescriptor.out), utf8(FileDescriptor.err), arguments);
        } catch (VirtualMachineError | LinkageError e) {
            // The JVM's own status for these is 1, which means that rows were found.
            utf8(FileDescriptor.err)
                    .append("lakeport: " + e + System.lineSeparator())
                    .flush();
        }
        System.exit(status);
    }

    /** Runs one command to its end, and returns the exit status. */
    static int run(Map<String, String> environment, PrintWriter out, PrintWriter err, String... arguments) {
        Terminal terminal = new Terminal(environment, out, err);
        int status = new CommandLine(new Lakeport())
                .addSubcommand(new DemoCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new QueryCommand(terminal))
                .addSubcommand(new CompareCommand(terminal))
                .addSubcommand(new ScriptCommand(terminal))
                .addSubcommand(new DeployCommand(terminal))
                .addSubcommand(new CertificateCommand(terminal))
                .addSubcommand(new StateCommand(terminal))
                .setOut(out)
                .setErr(err)
                .setUsageHelpWidth(100)
                .setCaseInsensitiveEnumValuesAllowed(true)
                // SQL may begin with @.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((failure, given) -> {
                    String command = failure.getCommandLine().getCommandSpec().qualifiedName();
                    err.println("lakeport: " + failure.getMessage() + ". See '" + command + " --help'.");
                    return COULD_NOT_RUN;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
                .setExitCodeExceptionMapper(failure -> COULD_NOT_RUN)
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        out.flush();
        err.flush();
        return status;
    }

    private static int report(Exception failure, PrintWriter err) {
        if (failure instanceof StartException || failure instanceof SqlException) {
            err.println("lakeport: " + failure.getMessage());
        } else if (failure instanceof SQLException sql) {
            err.println("lakeport: " + LakeportDriver.describe(sql));
        } else if (failure instanceof IOException || failure instanceof UncheckedIOException) {
            err.println("lakeport: " + failure.getMessage());
        } else {
            failure.printStackTrace(err);
        }
        return COULD_NOT_RUN;
    }

    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), false, StandardCharsets.UTF_8);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Lakeport.class.getPackage().getImplementationVersion();
            return new String[] {"Lakeport " + (version == null ? "(not packaged)" : version)};
        }
    }
}
