package io.lakeport.app.cli;

import io.lakeport.config.TextFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** How files of SQL are read. SSMS often saves one in the code page of Windows, which cannot be told from the bytes. */
final class ScriptFiles {
    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The encoding of a file with no byte order mark, such as windows-1252. The default is UTF-8.")
    private Charset encoding = StandardCharsets.UTF_8;

    String read(Path file) {
        return TextFile.read(file, encoding, "Save it as UTF-8, or name its encoding, as in --encoding windows-1252.");
    }
}
