package io.lakeport.catalog.security;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A slow, salted hash of a password, as text that names its own cost. */
public record PasswordHash(String text) {
    private static final String ALGORITHM = "PBKDF2WithHmacSHA512";
    private static final int ITERATIONS = 210_000;
    private static final int SALT_BYTES = 16;
    private static final int HASH_BITS = 256;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Costs as much to check as any other, and matches no password. */
    static final PasswordHash OF_NOTHING = new PasswordHash(ALGORITHM + ":" + ITERATIONS + ":AAAA:AAAA");

    public static PasswordHash of(String password) {
        byte[] salt = new byte[SALT_BYTES];
        RANDOM.nextBytes(salt);
        Base64.Encoder base64 = Base64.getEncoder();
        return new PasswordHash(String.join(
                ":",
                ALGORITHM,
                String.valueOf(ITERATIONS),
                base64.encodeToString(salt),
                base64.encodeToString(derive(password, ALGORITHM, ITERATIONS, salt))));
    }

    public boolean matches(String password) {
        String[] parts = text.split(":", -1);
        Base64.Decoder base64 = Base64.getDecoder();
        return MessageDigest.isEqual(
                base64.decode(parts[3]),
                derive(password, parts[0], Integer.parseInt(parts[1]), base64.decode(parts[2])));
    }

    private static byte[] derive(String password, String algorithm, int iterations, byte[] salt) {
        try {
            return SecretKeyFactory.getInstance(algorithm)
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, HASH_BITS))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return "password hash";
    }
}
