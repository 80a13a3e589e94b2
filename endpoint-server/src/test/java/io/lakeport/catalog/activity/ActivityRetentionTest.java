package io.lakeport.catalog.activity;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.catalog.security.Caller;
import io.lakeport.config.Retention;
import io.lakeport.tsql.result.Cancellation;
import org.junit.jupiter.api.Test;

class ActivityRetentionTest {
    @Test
    void endedConnectionsKeepAtMostEightMillionCharacters() {
        Activity activity = new Activity(Retention.DEFAULT.queries());
        String text = "x".repeat(8000);
        for (int id = 1; id <= 1010; id++) {
            SessionInfo info =
                    new SessionInfo(id, new Caller.Login(1), "ann", new SessionInfo.Client("", "", "", true), "lh_raw");
            activity.opened(info);
            info.begin(text, new Cancellation()).finish();
            activity.closed(info);
        }

        assertThat(activity.ended()).hasSize(1000);
        assertThat(activity.ended().get(0).id()).isEqualTo(11);
    }
}
