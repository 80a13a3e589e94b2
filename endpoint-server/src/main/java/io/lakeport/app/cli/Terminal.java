package io.lakeport.app.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;

/** A command's surroundings. Results go to {@code out}, and everything about them to {@code err}. */
record Terminal(Map<String, String> environment, PrintWriter out, PrintWriter err) {
    void say(String line) {
        out.println(line);
        out.flush();
    }

    /** A full disk must not pass for a complete result, and a closed pipe should stop the query. */
    void checkOutput() throws IOException {
        if (out.checkError()) {
            throw new IOException("The output could not be written.");
        }
    }

    void note(String line) {
        out.flush();
        err.println(line);
        err.flush();
    }
}
