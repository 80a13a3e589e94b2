package io.lakeport.session.state;

import io.lakeport.catalog.security.Caller;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.types.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Who a session is: whoever signed in, whom they stand in for, and what they have told the session about themselves. */
public final class Identity {
    private static final int MAX_CONTEXT_BYTES = 1 << 20;

    /**
     * One {@code EXECUTE AS}.
     *
     * @param cookie what {@code REVERT} must show; empty if nothing
     */
    public record Impersonation(Caller caller, String name, boolean revertible, byte[] cookie) {}

    private final Caller original;
    private final String loginName;
    private final String address;
    private final Instant validUntil;
    private final List<Impersonation> stack = new ArrayList<>();
    private final Map<String, Value> context = new ConcurrentHashMap<>();
    private final Set<String> readOnlyKeys = new HashSet<>();

    /** How many of the stack belong to the callers of what is running, which cannot revert those. */
    private int floor;

    private long contextHeap;

    public Identity(Caller original, String loginName, String address) {
        this(original, loginName, address, Instant.MAX);
    }

    /** @param validUntil when the token that signed in expires */
    public Identity(Caller original, String loginName, String address, Instant validUntil) {
        this.validUntil = validUntil;
        this.original = original;
        this.loginName = loginName;
        this.address = address;
    }

    /** As it was on signing in. */
    public Identity fresh() {
        return new Identity(original, loginName, address, validUntil);
    }

    /** As {@link #fresh}, in place. */
    void reset(MemoryContext session) {
        stack.clear();
        context.clear();
        readOnlyKeys.clear();
        session.add(-contextHeap);
        contextHeap = 0;
    }

    public boolean hasExpired() {
        return Instant.now().isAfter(validUntil);
    }

    /** Whether an impersonation was made so that whoever sends the later requests cannot end it. */
    public boolean isConfined() {
        return stack.stream().anyMatch(step -> !step.revertible() || step.cookie().length > 0);
    }

    public Caller original() {
        return original;
    }

    public String loginName() {
        return loginName;
    }

    public String address() {
        return address;
    }

    public Caller current() {
        return top().map(Impersonation::caller).orElse(original);
    }

    /** Who the session is outside the modules that run as another user. */
    public Caller outsideModules() {
        return stack.stream()
                .map(Impersonation::caller)
                .takeWhile(caller -> !caller.isForModule())
                .reduce(original, (outer, inner) -> inner);
    }

    public String actingAs() {
        return top().map(Impersonation::name).orElse("");
    }

    public void push(Impersonation impersonation) {
        if (top().filter(top -> !top.revertible()).isPresent() && stack.size() > floor) {
            throw AccessError.CANNOT_REVERT.with();
        } else if (stack.size() == 32) {
            throw BatchError.NESTED_TOO_DEEPLY.with();
        }
        stack.add(impersonation);
    }

    /** {@code EXECUTE AS CALLER}, in the body of a module that runs as another. */
    public void pushCallerOfModule() {
        Optional<Impersonation> outer = floor > 1 ? Optional.of(stack.get(floor - 2)) : Optional.empty();
        push(new Impersonation(
                outer.map(Impersonation::caller).orElse(original),
                outer.map(Impersonation::name).orElse(""),
                true,
                new byte[0]));
    }

    /** Ends the latest impersonation, if there is one. */
    public void revert(byte[] cookie) {
        top().filter(unused -> stack.size() > floor).ifPresent(latest -> {
            if (!latest.revertible()) {
                throw AccessError.CANNOT_REVERT.with();
            } else if (!Arrays.equals(latest.cookie(), cookie)) {
                throw AccessError.WRONG_COOKIE.with();
            }
            stack.remove(stack.size() - 1);
        });
    }

    /** Starts a procedure or dynamic SQL, and returns what ends the impersonations that it leaves. */
    public Runnable enterScope() {
        int outerFloor = floor;
        int depth = stack.size();
        floor = depth;
        return () -> {
            stack.subList(depth, stack.size()).clear();
            floor = outerFloor;
        };
    }

    public Optional<Value> context(String key) {
        return Optional.ofNullable(context.get(key));
    }

    public void setContext(String key, Value value, boolean readOnly, MemoryContext session) {
        if (readOnlyKeys.contains(key)) {
            throw DefinitionError.CONTEXT_IS_READ_ONLY.with(key);
        }
        long bytes = readOnlyKeys.size() * 256L
                + size(key, value)
                + context.entrySet().stream()
                        .filter(entry -> !entry.getKey().equals(key))
                        .mapToLong(entry -> size(entry.getKey(), entry.getValue()))
                        .sum();
        if (bytes > MAX_CONTEXT_BYTES) {
            throw DefinitionError.CONTEXT_IS_FULL.with(key);
        }
        long heap = bytes + 128L * context.size();
        session.add(heap - contextHeap);
        contextHeap = heap;
        if (value.isNull()) {
            context.remove(key);
        } else {
            context.put(key, value);
        }
        if (readOnly) {
            readOnlyKeys.add(key);
        }
    }

    private static long size(String key, Value value) {
        Object content = value.content();
        return 2L * key.length()
                + (content instanceof String text
                        ? 2L * text.length()
                        : content instanceof byte[] bytes ? bytes.length : 16);
    }

    private Optional<Impersonation> top() {
        return stack.isEmpty() ? Optional.empty() : Optional.of(stack.get(stack.size() - 1));
    }
}
