package io.lakeport.clients;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A running program, line by line. What it writes to standard error goes to the test's. */
final class Conversation implements AutoCloseable {
    private final Process process;
    private final Writer input;
    private final BufferedReader output;

    Conversation(List<String> command) throws IOException {
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        input = process.outputWriter(StandardCharsets.UTF_8);
        output = process.inputReader(StandardCharsets.UTF_8);
        // A test's time-out cannot interrupt a read from a pipe.
        CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(process::destroyForcibly);
    }

    void say(String line) throws IOException {
        input.write(line + "\n");
        input.flush();
    }

    String hear() throws IOException {
        return Objects.requireNonNull(output.readLine(), "The program ended");
    }

    @Override
    public void close() throws IOException {
        input.close();
        process.destroy();
    }
}
