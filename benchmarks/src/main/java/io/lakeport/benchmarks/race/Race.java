package io.lakeport.benchmarks.race;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** Times contenders in turns, checks that their answers agree, and prints each one's ratio to the last, the peer. */
public final class Race {
    private final List<Contender> contenders = new ArrayList<>();
    private final int warmUps;
    private final int rounds;
    private Step beforeRound = () -> {};
    private Step afterTurn = () -> {};

    public interface Step {
        void run() throws Exception;
    }

    private record Contender(String name, Callable<?> work, double[] millis) {
        double best() {
            return Arrays.stream(millis).min().orElseThrow();
        }
    }

    public Race(String title, int warmUps, int rounds) {
        this.warmUps = warmUps;
        this.rounds = Math.min(rounds, Integer.getInteger("rounds", rounds));
        System.out.println(title + "; " + this.rounds + " rounds");
    }

    public Race add(String name, Callable<?> work) {
        contenders.add(new Contender(name, work, new double[rounds]));
        return this;
    }

    /** Untimed. */
    public Race beforeEachRound(Step step) {
        beforeRound = step;
        return this;
    }

    /** Untimed. */
    public Race afterEachTurn(Step step) {
        afterTurn = step;
        return this;
    }

    /** Returns the ratio of each contender but the peer. */
    public Map<String, Ratio> run() throws Exception {
        Contender peer = contenders.get(contenders.size() - 1);
        for (int round = -warmUps; round < rounds; round++) {
            beforeRound.run();
            Map<String, Object> answers = new LinkedHashMap<>();
            for (int turn = 0; turn < contenders.size(); turn++) {
                // Each round starts with another contender, so that none always follows the same one.
                Contender contender = contenders.get(Math.floorMod(round + turn, contenders.size()));
                long start = System.nanoTime();
                answers.put(contender.name(), contender.work().call());
                contender.millis()[Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
                afterTurn.run();
            }
            // Each against the peer: between two others, one may cut an average where the other rounds it.
            Object expected = Objects.requireNonNull(answers.get(peer.name()));
            if (!answers.values().stream().allMatch(answer -> agree(answer, expected))) {
                throw new IllegalStateException("The answers differ: " + answers);
            }
        }
        Map<String, Ratio> ratios = new LinkedHashMap<>();
        for (Contender contender : contenders.subList(0, contenders.size() - 1)) {
            Ratio ratio = Ratio.of(contender.millis(), peer.millis());
            ratios.put(contender.name(), ratio);
            print(contender, "   " + ratio);
        }
        print(peer, "");
        return ratios;
    }

    private static boolean agree(Object one, Object other) {
        return (one instanceof Rows rows && other instanceof Rows others) ? rows.agreeWith(others) : one.equals(other);
    }

    private static void print(Contender contender, String ratio) {
        System.out.printf(Locale.ROOT, "  %-34s best %9.2f ms%s%n", contender.name(), contender.best(), ratio);
    }
}
