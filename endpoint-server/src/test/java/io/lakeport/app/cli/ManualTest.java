package io.lakeport.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.tsql.error.CompareError;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ErrorCode;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.CheckError;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.error.server.LakehouseError;
import io.lakeport.tsql.error.server.LimitError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.error.server.StateError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's links lead somewhere, and its page of errors is complete. */
class ManualTest {
    private static final String LINK = "\\]\\((?!https?:)([^)]+)\\)";

    /** These mean in Lakeport just what they mean in SQL Server. */
    private static final Set<ErrorCode> AS_IN_SQL_SERVER =
            Set.of(LakehouseError.TABLE_GONE, ServerError.CANCELLED, ServerError.UNKNOWN_DATABASE);

    @Test
    void eachLinkLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Page page : Page.all()) {
            for (String link : find(LINK, page.prose()).toList()) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length == 2 && !anchors(Page.read(target)).contains(parts[1]))) {
                    broken.add(page.file().getFileName() + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEachPage() throws IOException {
        List<String> pages = Page.all().stream()
                .filter(page -> page.file().getParent().endsWith("docs"))
                .map(page -> "docs/" + page.file().getFileName())
                .toList();
        assertThat(find(LINK, Page.read(Page.ROOT.resolve("README.md")).prose()))
                .containsAll(pages);
    }

    @Test
    void thePageOfErrorsListsLakeportsOwnNumbers() throws IOException {
        Stream<Integer> listed = find(
                        "(?m)^\\| ([\\d, ]+) \\|",
                        Page.read(Page.ROOT.resolve("docs/errors.md")).text())
                .flatMap(cell -> find("(\\d+)", cell))
                .map(Integer::valueOf);
        List<Integer> own = Stream.<ErrorCode[]>of(
                        ServerError.values(),
                        LakehouseError.values(),
                        FileError.values(),
                        HistoryError.values(),
                        CheckError.values(),
                        CompareError.values(),
                        LinkError.values(),
                        LimitError.values(),
                        StateError.values(),
                        new ErrorCode[] {DefinitionError.LIFTS_PROTECTION})
                .flatMap(Stream::of)
                .filter(error -> !AS_IN_SQL_SERVER.contains(error))
                .map(error -> error.definition().number())
                .toList();
        assertThat(listed).containsAll(own);
    }

    /** As GitHub makes them from headings. */
    private static List<String> anchors(Page page) {
        return find("(?m)^#+ (.*)$", page.prose())
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<String> find(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1));
    }
}
