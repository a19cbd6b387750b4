package io.lanework.arrow.internal.vector;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.SeekableReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.MessageChannelReader;
import org.apache.arrow.vector.ipc.message.MessageResult;
import org.jspecify.annotations.Nullable;

/**
 * Makes up for two gaps in Arrow Java's readers, which only their private members lead to. They neither heed nor tell the byte
 * order, and so return a big-endian source's numbers with their bytes reversed. And the file reader skips the deltas of dictionaries.
 */
public final class IpcReaders {
    /** A file ends with the length of its footer and the letters ARROW1. */
    private static final int TRAILER_BYTES = Integer.BYTES + 6;

    private static final @Nullable VarHandle FILE = field(ArrowFileReader.class, "in", SeekableReadChannel.class);
    private static final @Nullable VarHandle MESSAGES =
            field(ArrowStreamReader.class, "messageReader", MessageChannelReader.class);

    private static final @Nullable VarHandle DICTIONARIES_READ =
            field(ArrowFileReader.class, "currentDictionaryBatch", int.class);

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
    public static void open(ArrowReader reader) throws IOException {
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
            loadDeltas(file);
        }
    }

    private static void loadDeltas(ArrowFileReader file) throws IOException {
        int blocks = file.getDictionaryBlocks().size();
        while (DICTIONARIES_READ != null && (int) DICTIONARIES_READ.get(file) < blocks) {
            try {
                Method load = ArrowReader.class.getDeclaredMethod("loadDictionary", ArrowDictionaryBatch.class);
                load.setAccessible(true);
                load.invoke(file, file.readDictionary());
            } catch (ReflectiveOperationException e) {
                throw new IOException("a dictionary of the file cannot be loaded", e);
            }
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
