package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LobbyTest {
    private static final int POOL = 100;

    @Test
    void oneCallersSlowSignInsKeepNobodyElseWaitingAndAllGetTheirTurn() throws InterruptedException {
        Lobby lobby = new Lobby(POOL);
        CompletableFuture<Void> slowing = new CompletableFuture<>();
        CountDownLatch slow = new CountDownLatch(POOL);
        CountDownLatch other = new CountDownLatch(1);
        for (int i = 0; i < POOL; i++) {
            lobby.signIn(new EmbeddedChannel(), "ann", () -> {
                slowing.join();
                slow.countDown();
            });
        }
        lobby.signIn(new EmbeddedChannel(), "bob", other::countDown);

        assertThat(other.await(1, TimeUnit.MINUTES)).isTrue();
        slowing.complete(null);
        assertThat(slow.await(1, TimeUnit.MINUTES)).isTrue();
        lobby.close();
    }
}
