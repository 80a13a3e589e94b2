package io.lakeport.wire.tls;

import io.lakeport.catalog.state.store.SharedCertificate;
import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.config.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Where a generated certificate is kept, as PEM text with its key. */
sealed interface CertificateShelf {
    static CertificateShelf of(Configuration configuration) {
        return configuration.stateIsDatabase()
                ? new InDatabase(new SharedCertificate(configuration))
                : new InFolder(configuration.stateFolder());
    }

    /** Empty until there is one. */
    String read();

    /** Does nothing if another server has replaced it first. */
    void replace(String old, String renewed);

    record InDatabase(SharedCertificate shared) implements CertificateShelf {
        @Override
        public String read() {
            return shared.read();
        }

        @Override
        public void replace(String old, String renewed) {
            shared.replace(old, renewed);
        }

        @Override
        public String toString() {
            return "the state's PostgreSQL";
        }
    }

    record InFolder(Path state) implements CertificateShelf {
        @Override
        public String read() {
            return Files.exists(file()) ? TextFile.read(file()) : "";
        }

        @Override
        public void replace(String old, String renewed) {
            try {
                // A temporary file is readable by its owner alone from the moment that it exists.
                Path draft = Files.createTempFile(Files.createDirectories(state.resolve("tls")), "server", ".tmp");
                try {
                    Files.writeString(draft, renewed, StandardOpenOption.SYNC);
                    Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(draft);
                }
            } catch (IOException e) {
                throw new StartException(
                        "Cannot write in the state folder " + state + ". Choose another with --state.", e);
            }
        }

        @Override
        public String toString() {
            return file().toString();
        }

        private Path file() {
            return state.resolve("tls").resolve("server.pem");
        }
    }
}
