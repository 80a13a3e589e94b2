package io.lakeport.catalog.security;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Checks passwords against their slow hashes. */
public final class Passwords {
    private static final int REMEMBERED = 10_000;

    private final Throttle throttle = new Throttle();

    /** Guesses from many addresses cannot take every core. */
    private final Semaphore hashing =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    /** Pools sign in again and again, so a password that was right is known by a quick digest, in memory only. */
    private final Map<PasswordHash, byte[]> verified = new ConcurrentHashMap<>();

    private final String pepper = UUID.randomUUID().toString();

    public boolean check(String name, String address, PasswordHash hash, String password) {
        return throttle.attempt(name, address, () -> matches(hash, password));
    }

    private boolean matches(PasswordHash hash, String password) {
        byte[] digest = digest(hash, password);
        if (MessageDigest.isEqual(digest, verified.get(hash))) {
            return true;
        }
        hashing.acquireUninterruptibly();
        try {
            if (!hash.matches(password)) {
                return false;
            }
        } finally {
            hashing.release();
        }
        if (verified.size() >= REMEMBERED) {
            verified.clear();
        }
        verified.put(hash, digest);
        return true;
    }

    private byte[] digest(PasswordHash hash, String password) {
        try {
            return MessageDigest.getInstance("SHA-256")
                    .digest((pepper + hash.text() + password).getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
