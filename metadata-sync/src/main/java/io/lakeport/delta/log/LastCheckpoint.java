package io.lakeport.delta.log;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.io.IOException;

/** The writers' hint at where a log's newest checkpoint is (Delta protocol, Last Checkpoint File). */
final class LastCheckpoint {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** It can hold the checkpoint's schema, and the names of its sidecars. */
    private static final int LARGEST = 16 << 20;

    private LastCheckpoint() {}

    /** The version that it names, or 0 if it is absent or makes no sense. */
    static long version(Sandbox storage, Location log) {
        try {
            byte[] hint = storage.read(log.child("_last_checkpoint"), 0, LARGEST);
            return JSON.readTree(hint).path("version").asLong(0);
        } catch (IOException damaged) {
            return 0;
        } catch (LakehouseException unreadable) {
            // S3 can report a missing file as denied. After a passing fault, though, the retries have been spent.
            if (unreadable.isPassingOutage()) {
                throw unreadable;
            }
            return 0;
        }
    }
}
