package io.lakeport.delta.parquet;

import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A file in storage, as the Parquet library reads it. */
public record ParquetSource(Sandbox storage, Location file) implements InputFile {
    @Override
    public long getLength() {
        return storage.status(storage.real(file))
                .orElseThrow(() -> LakehouseException.reading(file, new NoSuchFileException(file.toString())))
                .size();
    }

    @Override
    public SeekableInputStream newStream() {
        SeekableByteChannel channel = storage.open(file);
        return new DelegatingSeekableInputStream(bytesOf(channel)) {
            @Override
            public long getPos() throws IOException {
                return channel.position();
            }

            @Override
            public void seek(long position) throws IOException {
                channel.position(position);
            }
        };
    }

    /** A read that fails must not pass for a damaged file, as any {@link IOException} from the library does. */
    private InputStream bytesOf(SeekableByteChannel channel) {
        return Channels.newInputStream(new ReadableByteChannel() {
            @Override
            public int read(ByteBuffer into) {
                try {
                    return channel.read(into);
                } catch (IOException failure) {
                    throw LakehouseException.reading(file, failure);
                }
            }

            @Override
            public boolean isOpen() {
                return channel.isOpen();
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        });
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
