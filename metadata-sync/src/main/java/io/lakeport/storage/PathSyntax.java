package io.lakeport.storage;

import java.io.File;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How an operating system writes local paths. A {@link Location} has one form for all: on Windows {@code /C:/data} for
 * a drive, and {@code /UNC/server/share} for a share.
 */
enum PathSyntax {
    POSIX,
    WINDOWS;

    static final PathSyntax HERE = File.separatorChar == '\\' ? WINDOWS : POSIX;

    private static final String SHARES = "/UNC/";
    private static final Pattern DRIVE = Pattern.compile("/?([A-Za-z]):(/.*)?", Pattern.DOTALL);

    /** The text in a location's form. A relative path stays one. */
    String read(String text) {
        if (this == POSIX) {
            return text;
        }
        String path = text.replace('\\', '/');
        Matcher drive = DRIVE.matcher(path);
        if (drive.matches()) {
            return "/" + drive.group(1).toUpperCase(Locale.ROOT) + ":" + Objects.toString(drive.group(2), "");
        }
        return path.startsWith("//") ? SHARES + path.substring(2) : path;
    }

    String write(String path) {
        if (this == POSIX) {
            return path;
        } else if (path.startsWith(SHARES)) {
            return "\\\\" + path.substring(SHARES.length()).replace('/', '\\');
        }
        Matcher drive = DRIVE.matcher(path);
        // Without its slash, a drive stands for its working folder.
        return (drive.matches() ? drive.group(1) + ":" + Objects.toString(drive.group(2), "/") : path)
                .replace('/', '\\');
    }

    /** The path of a {@code file:} URL, which on Windows may name the server of a share. */
    Optional<String> readUrl(String host, String path) {
        if (host.isEmpty() || host.equals("localhost")) {
            return Optional.of(read(path));
        }
        return this == WINDOWS ? Optional.of(read("//" + host + path)) : Optional.empty();
    }
}
