package io.lakeport.execution.cache;

import io.lakeport.delta.action.DataFile;
import java.util.List;

/** Work that was done once on some of a table's files, and holds for as long as the table has them. */
public interface FileSetResult extends Cache.Item {
    List<DataFile> files();
}
