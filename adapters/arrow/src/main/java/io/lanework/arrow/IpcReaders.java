package io.lanework.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.SeekableReadChannel;
import org.apache.arrow.vector.ipc.message.MessageChannelReader;
import org.apache.arrow.vector.ipc.message.MessageResult;
import org.jspecify.annotations.Nullable;

/**
 * Finds out the byte order of a file or a stream. Arrow Java's readers neither heed nor tell it, and so would return a big-endian
 * source's numbers with their bytes reversed. Only their private fields lead to it.
 */
final class IpcReaders {
    /** A file ends with the length of its footer and the letters ARROW1. */
    private static final int TRAILER_BYTES = Integer.BYTES + 6;

    private static final @Nullable VarHandle FILE = field(ArrowFileReader.class, "in", SeekableReadChannel.class);
    private static final @Nullable VarHandle MESSAGES =
            field(ArrowStreamReader.class, "messageReader", MessageChannelReader.class);

    private IpcReaders() {}

    /** Null on the module path, unless the package is opened to this module. */
    private static @Nullable VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException _) {
            return null;
        }
    }

    /** Has a reader read its schema, and refuses a big-endian one. A stream's is seen only if nobody has read it before. */
    static void open(ArrowReader reader) throws IOException {
        if (reader instanceof ArrowStreamReader stream && MESSAGES != null) {
            MessageChannelReader messages = (MessageChannelReader) MESSAGES.get(stream);
            MESSAGES.set(stream, new CheckedMessages(messages));
            try {
                stream.getVectorSchemaRoot();
            } finally {
                MESSAGES.set(stream, messages);
            }
        } else if (reader instanceof ArrowFileReader file && FILE != null) {
            file.getRecordBlocks(); // reads the footer, and checks that it is one
            check(footer((SeekableReadChannel) FILE.get(file)).schema());
        }
    }

    private static Footer footer(SeekableReadChannel file) throws IOException {
        long end = file.size() - TRAILER_BYTES;
        int length = read(file, end, Integer.BYTES).getInt();
        return Footer.getRootAsFooter(read(file, end - length, length));
    }

    private static ByteBuffer read(SeekableReadChannel file, long byteOffset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length).order(LITTLE_ENDIAN);
        file.setPosition(byteOffset);
        file.readFully(bytes);
        return bytes.flip();
    }

    private static void check(Schema schema) throws IOException {
        if (schema.endianness() == Endianness.Big) {
            throw new IOException("the Arrow data is big-endian, which Arrow Java cannot read; rewrite it with"
                    + " Arrow C++ or pyarrow on a little-endian machine");
        }
    }

    /** Stands in for a stream's messages while its schema is read. */
    private static final class CheckedMessages extends MessageChannelReader {
        private final MessageChannelReader messages;

        CheckedMessages(MessageChannelReader messages) {
            super(null, null);
            this.messages = messages;
        }

        @Override
        public @Nullable MessageResult readNext() throws IOException {
            MessageResult next = messages.readNext();
            if (next != null && next.getMessage().headerType() == MessageHeader.Schema) {
                check((Schema) next.getMessage().header(new Schema()));
            }
            return next;
        }
    }
}
