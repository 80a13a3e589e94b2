package io.lakeport.wire.tds.login;

import io.lakeport.session.api.Login;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.token.FeatureAck;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The login message (MS-TDS 2.2.6.4).
 *
 * @param credentials null when the client wants to be told where to get an access token
 * @param refusal why this kind of login cannot be served, or null
 */
public record Login7(
        TdsDialect dialect,
        int packetSize,
        Login.@Nullable Credentials credentials,
        String database,
        String application,
        String host,
        int processId,
        String library,
        String language,
        @Nullable String refusal) {
    private static final int VERSION_AT = 4;
    private static final int PACKET_SIZE_AT = 8;
    private static final int PROCESS_AT = 16;
    private static final int FLAGS2_AT = 25;
    private static final int FLAGS3_AT = 27;
    private static final int HOST_AT = 36;
    private static final int USER_AT = 40;
    private static final int PASSWORD_AT = 44;
    private static final int APPLICATION_AT = 48;
    private static final int EXTENSION_AT = 56;
    private static final int LIBRARY_AT = 60;
    private static final int LANGUAGE_AT = 64;
    private static final int DATABASE_AT = 68;

    private static final int WINDOWS_SIGN_IN = 0x80;
    private static final int CHANGE_PASSWORD = 0x01;
    private static final int HAS_FEATURES = 0x10;
    private static final int TOKEN_INCLUDED = 1;
    private static final int MAX_FIELD = 128;
    private static final int TDS_8 = 0x08;
    private static final Set<String> PADDING_LIBRARIES = Set.of("ODBC", "OLEDB");

    public static Login7 decode(MessageReader in) {
        in.skip(in.at(0).uint32());
        int version = agreedVersion((int) in.at(VERSION_AT).uint32());
        Map<Integer, byte[]> features = version == TdsDialect.TDS_7_4 ? features(in) : Map.of();
        String library = text(in, LIBRARY_AT);
        byte[] federated = features.get(FeatureAck.FEDERATED_AUTHENTICATION);
        return new Login7(
                new TdsDialect(version, features.containsKey(FeatureAck.UTF8), PADDING_LIBRARIES.contains(library)),
                (int) in.at(PACKET_SIZE_AT).uint32(),
                federated == null
                        ? new Login.Password(text(in, USER_AT), password(in))
                        : includedToken(new MessageReader(federated)),
                text(in, DATABASE_AT),
                text(in, APPLICATION_AT),
                text(in, HOST_AT),
                (int) in.at(PROCESS_AT).uint32(),
                library,
                text(in, LANGUAGE_AT),
                refusal(in, version, federated != null));
    }

    /** Reads the message that answers FEDAUTHINFO (MS-TDS 2.2.6.3). */
    public static Login.AccessToken decodeAccessToken(MessageReader in) {
        in.skip(4);
        return token(in);
    }

    /** Clients of TDS 8 accept 7.4 as the answer: the two differ only in how TLS starts. */
    private static int agreedVersion(int asked) {
        return asked >>> 24 == TDS_8 || asked >>> 24 >= 0x74 ? TdsDialect.TDS_7_4 : asked;
    }

    private static @Nullable String refusal(MessageReader in, int version, boolean federated) {
        if (version < TdsDialect.TDS_7_1) {
            return "The driver is too old: Lakeport speaks TDS 7.1 and later.";
        }
        if (!federated && (in.at(FLAGS2_AT).uint8() & WINDOWS_SIGN_IN) != 0) {
            return "Lakeport has no Windows sign-in. Choose 'SQL Server Authentication' ('Database' in Power BI and"
                    + " Excel), and give a user name and password.";
        }
        if ((in.at(FLAGS3_AT).uint8() & CHANGE_PASSWORD) != 0) {
            return "A password cannot be changed while signing in.";
        }
        return null;
    }

    private static Map<Integer, byte[]> features(MessageReader in) {
        Map<Integer, byte[]> features = new HashMap<>();
        MessageReader extension = in.at(EXTENSION_AT);
        int pointerAt = extension.uint16();
        if ((in.at(FLAGS3_AT).uint8() & HAS_FEATURES) != 0 && extension.uint16() > 0) {
            MessageReader list = in.at(in.at(pointerAt).uint32());
            for (int id = list.uint8(); id != FeatureAck.END; id = list.uint8()) {
                features.put(id, list.bytes(list.uint32()));
            }
        }
        return features;
    }

    private static Login.@Nullable AccessToken includedToken(MessageReader feature) {
        return feature.uint8() >> 1 == TOKEN_INCLUDED ? token(feature) : null;
    }

    private static Login.AccessToken token(MessageReader in) {
        return new Login.AccessToken(MessageReader.utf16(in.bytes(in.uint32())));
    }

    private static String password(MessageReader in) {
        byte[] bytes = field(in, PASSWORD_AT);
        for (int i = 0; i < bytes.length; i++) {
            int swapped = (bytes[i] ^ 0xA5) & 0xFF;
            bytes[i] = (byte) (swapped << 4 | swapped >> 4);
        }
        return MessageReader.utf16(bytes);
    }

    private static String text(MessageReader in, int entryAt) {
        return MessageReader.utf16(field(in, entryAt));
    }

    private static byte[] field(MessageReader in, int entryAt) {
        MessageReader entry = in.at(entryAt);
        int offset = entry.uint16();
        int characters = entry.uint16();
        if (characters > MAX_FIELD) {
            throw MessageReader.malformed("a field of the login is longer than " + MAX_FIELD + " characters");
        }
        return characters == 0 ? new byte[0] : in.at(offset).bytes(2L * characters);
    }
}
