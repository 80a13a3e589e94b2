package io.lakeport.sync;

import io.lakeport.delta.action.FileStatistics;
import io.lakeport.delta.parquet.FileLayout;
import io.lakeport.delta.parquet.FooterReader;
import io.lakeport.delta.parquet.ParquetSource;
import io.lakeport.storage.Demand;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.storage.Storage.LocalFiles;
import io.lakeport.storage.Storage.LoggedFile;
import io.lakeport.storage.Storage.Status;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file under a lakehouse's {@code Files}, as one statement found it. */
public final class RawFile {
    private static final Pattern TEXT_NAME = Pattern.compile("(?i)[.](csv|tsv|txt|jsonl?|[ln]djson)([.]gz)?$");

    private final Sandbox storage;
    private final FooterReader footers;
    private final String path;
    private final List<String> wildcards;
    private final Location location;
    private final Status status;
    private @Nullable FileLayout layout;

    /** @param footers shared by the files of one search, so that those that are alike share a layout */
    RawFile(
            Sandbox storage,
            FooterReader footers,
            String path,
            List<String> wildcards,
            Location location,
            Status status) {
        this.storage = storage;
        this.footers = footers;
        this.path = path;
        this.wildcards = wildcards;
        this.location = location;
        this.status = status;
    }

    /** As users name it, from {@code /Files} on. */
    public String path() {
        return path;
    }

    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** What each wildcard of the pattern stood for. */
    public List<String> wildcards() {
        return wildcards;
    }

    /** Where it is, with links resolved. */
    public Location location() {
        return location;
    }

    /** No writer gives a table's data file such a name. */
    boolean isNamedAsText() {
        return TEXT_NAME.matcher(location.name()).find();
    }

    public long size() {
        return status.size();
    }

    String version() {
        return path + "\0" + status.size() + "\0" + status.modified().toEpochMilli() + "\0" + tag() + "\0";
    }

    /** A store's listing has it in quotes, unlike a look at one file. */
    private String tag() {
        return status.tag().replace("\"", "");
    }

    public InputStream open() {
        return Channels.newInputStream(storage.open(location));
    }

    /** Fails if the file has been overwritten, or swapped for a link, since it was found. */
    public void requireUnchanged() {
        if (!storage.real(location).equals(location)
                || storage.status(location)
                        .filter(now -> now.size() == status.size() && now.tag().equals(tag()))
                        .isEmpty()) {
            throw Kind.UNAVAILABLE.because("it changed while it was read. Run the statement again");
        }
    }

    /** The columns of a Parquet file. */
    public synchronized FileLayout layout() {
        if (layout == null) {
            layout = footers.read(new ParquetSource(storage, location), new Location("", path), FileStatistics.NONE)
                    .layout();
        }
        return layout;
    }

    /** Local paths from which these columns of Parquet files can be read. A cached copy is checked against the store. */
    public static LocalFiles fetch(List<RawFile> files, Set<String> columns, Demand demand) {
        List<LoggedFile> wanted = files.stream()
                .map(file -> new LoggedFile(
                        file.location,
                        file.status.size(),
                        file.status.modified().toEpochMilli(),
                        file))
                .toList();
        return files.get(0).storage.fetch(files.get(0).location, wanted, columns, demand);
    }
}
