package io.lakeport.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A page of the manual. */
record Page(Path file, String text) {
    static final Path ROOT = Path.of("..");

    static Page read(Path file) throws IOException {
        return new Page(file, Files.readString(file).replace("\r\n", "\n"));
    }

    /** The README, the changelog and all of docs/. */
    static List<Page> all() throws IOException {
        List<Page> pages =
                new ArrayList<>(List.of(read(ROOT.resolve("README.md")), read(ROOT.resolve("CHANGELOG.md"))));
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            for (Path file : files.filter(Page::isPage).sorted().toList()) {
                pages.add(read(file));
            }
        }
        return pages;
    }

    static boolean isPage(Path file) {
        return file.toString().endsWith(".md");
    }

    /** The text without its blocks of code. */
    String prose() {
        return text.replaceAll("(?ms)^```.*?^```$", "");
    }
}
