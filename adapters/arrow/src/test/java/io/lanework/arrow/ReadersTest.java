package io.lanework.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.List;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files and streams that Arrow Java's readers would misread. */
class ReadersTest {
    private static final Field DAY = Field.nullable("day", new ArrowType.Date(DateUnit.DAY));
    private static final int FIRST_DAY_OF_YEAR_1 = -719162;

    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void leavesNothingAllocated() {
        allocator.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void refusesBigEndianData(boolean isFile) throws IOException {
        try (ArrowReader reader = reader(isFile, Endianness.Big, Integer.reverseBytes(FIRST_DAY_OF_YEAR_1))) {
            assertThatIOException()
                    .isThrownBy(() -> ArrowTable.readAll(reader, allocator))
                    .withMessageContaining("is big-endian");
        }
        try (ArrowReader reader = reader(isFile, Endianness.Little, FIRST_DAY_OF_YEAR_1);
                VectorSchemaRoot all = ArrowTable.readAll(reader, allocator).vectors()) {
            assertThat(Duck.rows(all))
                    .containsExactly(List.of(FIRST_DAY_OF_YEAR_1).toString());
        }
    }

    private ArrowReader reader(boolean isFile, short endianness, int bits) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
        if (isFile) {
            out.write("ARROW1\0\0".getBytes(US_ASCII));
        }
        FlatBufferBuilder header = new FlatBufferBuilder();
        ByteBuffer message = MessageSerializer.serializeMessage(
                header, MessageHeader.Schema, schema(header, endianness), 0, IpcOption.DEFAULT);
        MessageSerializer.writeMessageBuffer(out, message.remaining(), message);
        ArrowBlock block;
        try (DateDayVector days = new DateDayVector(DAY, allocator)) {
            days.setSafe(0, bits);
            days.setValueCount(1);
            try (ArrowRecordBatch batch = new VectorUnloader(VectorSchemaRoot.of(days)).getRecordBatch()) {
                block = MessageSerializer.serialize(out, batch);
            }
        }
        if (!isFile) {
            return new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator);
        }
        FlatBufferBuilder footer = new FlatBufferBuilder();
        int schema = schema(footer, endianness);
        Footer.startRecordBatchesVector(footer, 1);
        block.writeTo(footer);
        footer.finish(Footer.createFooter(footer, MetadataVersion.V5, schema, 0, footer.endVector(), 0));
        int length = (int) out.write(footer.sizedByteArray());
        out.write(ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(0, length));
        out.write("ARROW1".getBytes(US_ASCII));
        return new ArrowFileReader(new ByteArrayReadableSeekableByteChannel(bytes.toByteArray()), allocator);
    }

    private static int schema(FlatBufferBuilder builder, short endianness) {
        int fields = Schema.createFieldsVector(builder, new int[] {DAY.getField(builder)});
        return Schema.createSchema(builder, endianness, fields, 0, 0);
    }
}
