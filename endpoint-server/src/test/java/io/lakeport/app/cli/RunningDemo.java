package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command {@code demo}, serving on a thread of this process. */
record RunningDemo(Thread thread, String port) implements AutoCloseable {
    static RunningDemo start(Path folder, Map<String, String> environment) throws InterruptedException {
        StringWriter said = new StringWriter();
        PrintWriter out = new PrintWriter(said);
        Thread thread = new Thread(() -> Lakeport.run(
                environment, out, out, "demo", "--folder", folder.toString(), "--port", "0", "--http-port", "0"));
        thread.start();
        while (thread.isAlive() && !said.toString().contains("Ctrl+C")) {
            Thread.sleep(50);
        }
        Matcher port = Pattern.compile("127.0.0.1,(\\d+)").matcher(said.toString());
        assertThat(port.find()).as("%s", said).isTrue();
        return new RunningDemo(thread, port.group(1));
    }

    @Override
    public void close() {
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
