package io.lanework.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.joins.Comparison;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.Residual;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A dictionary that lists low, mid and high has that order, however its rows reach an operator. */
class OrderedDictionaryTest {
    private static final ArrowType.Int INT = new ArrowType.Int(32, true);
    private static final DictionaryEncoding ORDERED = new DictionaryEncoding(1, true, INT);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private Duck duck;
    private BufferAllocator allocator;

    @BeforeEach
    void open() throws Exception {
        duck = own(new Duck());
        allocator = duck.allocator;
    }

    @AfterEach
    void close() throws Exception {
        AutoCloseables.close(open);
    }

    private <T extends AutoCloseable> T own(T resource) {
        open.push(resource);
        return resource;
    }

    /** Each of these has the rows high, low and mid. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "low mid high: 2 0 1",
                "low mid high: 2; : 0 1",
                "low: 0; +mid: 1; +high: 2",
                "mid high: 1 0; low mid: 0",
                "low high: 1; low mid high: 0 1",
                "low null low mid high mid: 4 2 5"
            })
    void holdsAfterReadingAStream(String batches) throws IOException {
        assertOrderHoldsInEveryOutput(readAll(reader(batches, false)));
    }

    @Test
    void holdsAfterReadingAFileWithDeltas() throws IOException {
        assertOrderHoldsInEveryOutput(readAll(reader("low: 0; +mid high: 2 1", true)));
    }

    @Test
    void holdsInAView() throws IOException {
        ArrowReader reader = reader("low null low mid high mid: 4 2 5", false);
        reader.loadNextBatch();
        assertOrderHoldsInEveryOutput(ArrowTable.of(reader.getVectorSchemaRoot(), reader));
    }

    private void assertOrderHoldsInEveryOutput(ArrowTable table) throws IOException {
        ArrowJoin self = table.join(table, "level", "level").kind(JoinKind.LEFT_SEMI);
        assertOrderHolds(table);
        assertOrderHolds(table.filter("level", Comparison.NOT_EQUAL, "none"));
        for (VectorSchemaRoot output : List.of(
                own(table.toBatch(allocator)),
                own(table.take(new int[] {2, 0, 1}, allocator)),
                own(table.sort("level").run(allocator)),
                own(table.groupBy("level").run(allocator)),
                own(table.groupBy("level").sort("level").run(allocator)),
                own(self.run(allocator)),
                own(self.groupBy("level").run(allocator)),
                own(self.join(table, "level", "level").kind(JoinKind.RIGHT_SEMI).run(allocator)))) {
            assertOrderHolds(ArrowTable.of(output));
        }
        self.forEachBatch(allocator, 3, batch -> assertOrderHolds(ArrowTable.of(batch)));
        assertThat(rows(table.groupBy("level")
                        .max("level")
                        .as("top")
                        .sort("top")
                        .run(allocator)))
                .containsExactly("[low, low]", "[mid, mid]", "[high, high]");

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ArrowStreamWriter writer = new ArrowStreamWriter(own(table.toBatch(allocator)), null, bytes)) {
            writer.writeBatch();
        }
        assertOrderHolds(readAll(own(new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator))));
    }

    private void assertOrderHolds(ArrowTable table) {
        assertThat(rows(table.sort("level").run(allocator))).containsExactly("[low]", "[mid]", "[high]");
        assertThat(rows(table.groupBy().min("level").max("level").run(allocator)))
                .containsExactly("[low, high]");
        assertThat(rows(table.filter("level", Comparison.GREATER, "low").toBatch(allocator)))
                .containsExactlyInAnyOrder("[mid]", "[high]");
        ArrowJoin self = table.join(table, "level", "level");
        assertThat(rows(self.order(JoinOrder.KEYS).run(allocator)))
                .containsExactly("[low, low]", "[mid, mid]", "[high, high]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.filter("level", Comparison.LESS, "medium"))
                .withMessageContainingAll("'level'", "lacks the constant");
    }

    @Test
    void holdsInAResidualBetweenAViewAndDecodedRows() throws IOException {
        FieldVector zeros = own(ints("zero", null, 0, 0, 0));
        ArrowTable encoded = ArrowTable.of(
                VectorSchemaRoot.of(own(ints("level", ORDERED, 2, 0, 1)), zeros),
                dictionary(own(strings("low", "mid", "high"))));
        ArrowTable decoded = ArrowTable.of(own(encoded.toBatch(allocator)));
        ArrowJoin all = encoded.join(decoded, "zero", "zero");
        for (ArrowJoin less : List.of(
                all.where("level", Comparison.LESS, "level"),
                all.where(Residual.compare(encoded.view("level"), Comparison.LESS, decoded.view("level"))))) {
            assertThat(rows(less.run(allocator)))
                    .containsExactlyInAnyOrder("[low, 0, mid, 0]", "[low, 0, high, 0]", "[mid, 0, high, 0]");
        }
    }

    @ParameterizedTest
    @MethodSource("io.lanework.arrow.ArrowTableTest#keys")
    void holdsForEachTypeOfValues(String key) throws Exception {
        ArrowTable values = duck.query(
                "SELECT DISTINCT " + key + " AS k FROM (VALUES (3::BIGINT), (4), (199)) t(n) ORDER BY k DESC");
        List<String> listed = Duck.rows(values.vectors());
        int[] codes = IntStream.range(0, listed.size())
                .map(row -> listed.size() - 1 - row)
                .toArray();
        ArrowTable encoded = ArrowTable.of(
                VectorSchemaRoot.of(own(ints("k", ORDERED, codes))),
                dictionary(values.vectors().getVector(0)));
        for (ArrowTable table : List.of(encoded, ArrowTable.of(own(encoded.toBatch(allocator))))) {
            assertThat(rows(table.sort("k").run(allocator))).isEqualTo(listed);
            assertThat(rows(table.groupBy().min("k").run(allocator)))
                    .isEqualTo(rows(values.groupBy().max("k").run(allocator)));
            assertThat(rows(table.groupBy("k").min("k").as("m").sort("m").run(allocator)))
                    .zipSatisfy(listed, (row, value) -> assertThat(row).startsWith(value.replaceAll("]$", "")));
        }
    }

    @Test
    void ordersAnAsOfJoinButGivesNoDistances() throws IOException {
        ArrowTable levels = readAll(reader("low mid high: 2 0 1", false));
        ArrowJoin previous = levels.joinWithoutKeys(levels).asOf("level", Comparison.GREATER, "level");
        assertThat(rows(previous.run(allocator))).containsExactlyInAnyOrder("[mid, low]", "[high, mid]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> previous.tolerance(1))
                .withMessageContaining("order of a dictionary");

        ArrowTable tens = ArrowTable.of(
                VectorSchemaRoot.of(own(ints("n", ORDERED, 0, 1, 2))),
                dictionary(own(ints("values", null, 10, 20, 50))));
        assertThat(rows(tens.joinWithoutKeys(tens)
                        .asOf("n", Comparison.GREATER, "n")
                        .tolerance(10)
                        .run(allocator)))
                .containsExactly("[20, 10]");
    }

    @Test
    void holdsBetweenDictionariesThatListItInTwoWays() throws IOException {
        ArrowTable plain = ArrowTable.of(
                VectorSchemaRoot.of(own(ints("level", ORDERED, 0, 1))), dictionary(own(strings("low", "high"))));
        ArrowTable padded = ArrowTable.of(
                VectorSchemaRoot.of(own(ints("level", ORDERED, 2, 3))),
                dictionary(own(strings("null", "low", "low", "high"))));
        assertThat(rows(plain.joinWithoutKeys(padded)
                        .where("level", Comparison.LESS, "level")
                        .run(allocator)))
                .containsExactly("[low, high]");
    }

    @Test
    void keepsNulls() throws IOException {
        ArrowTable table = readAll(reader("low null high: 2 1 -1 0", false));
        assertThat(rows(table.sort("level").run(allocator))).containsExactly("[low]", "[high]", "[null]", "[null]");
        assertThat(rows(table.groupBy("level").max("level").run(allocator)))
                .containsExactlyInAnyOrder("[low, low]", "[high, high]", "[null, null]");
        assertThat(rows(readAll(reader("null: 0 -1", false))
                        .groupBy()
                        .min("level")
                        .run(allocator)))
                .containsExactly("[null]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"low high: 0 1; high low: 0", "low high: 0 1; mid high: 1"})
    void ordersNoRowsWhoseDictionariesDisagree(String batches) throws IOException {
        ArrowTable table = readAll(reader(batches, false));
        assertThat(table.filter("level", Comparison.EQUAL, "high").size()).isEqualTo(2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.sort("level").run(allocator))
                .withMessageContainingAll("'level'", "do not agree");
    }

    @Test
    void ordersByValueWhereEveryDictionaryAscends() throws IOException {
        ArrowTable table = readAll(reader("b d: 1 0; a d: 0", false));
        assertThat(table.vectors().getSchema().getFields().getFirst().getMetadata())
                .isEmpty();
        assertThat(rows(table.filter("level", Comparison.LESS, "c")
                        .sort("level")
                        .run(allocator)))
                .containsExactly("[a]", "[b]");
    }

    @Test
    void refusesAValueThatTheFieldDoesNotList() throws IOException {
        Field field =
                readAll(reader("low high: 0", false)).vectors().getVector(0).getField();
        VarCharVector other = own(new VarCharVector(field, allocator));
        other.setSafe(0, "mid".getBytes(UTF_8));
        other.setValueCount(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        ArrowTable.of(VectorSchemaRoot.of(other)).sort("level").run(allocator))
                .withMessageContainingAll("'level'", "row 0", "lanework:order");
    }

    private static List<String> rows(VectorSchemaRoot batch) {
        try (batch) {
            return Duck.rows(batch);
        }
    }

    private ArrowTable readAll(ArrowReader reader) throws IOException {
        ArrowTable table = ArrowTable.readAll(reader, allocator);
        own(table.vectors());
        return table;
    }

    private static DictionaryProvider dictionary(FieldVector values) {
        return new DictionaryProvider.MapDictionaryProvider(new Dictionary(values, ORDERED));
    }

    /** -1 is null. */
    private FieldVector ints(String name, DictionaryEncoding encoding, int... values) {
        IntVector vector = new IntVector(name, new FieldType(true, INT, encoding), allocator);
        IntStream.range(0, values.length)
                .filter(row -> values[row] >= 0)
                .forEach(row -> vector.setSafe(row, values[row]));
        vector.setValueCount(values.length);
        return vector;
    }

    private FieldVector strings(String... values) {
        VarCharVector vector = new VarCharVector("values", allocator);
        IntStream.range(0, values.length)
                .filter(row -> !values[row].equals("null"))
                .forEach(row -> vector.setSafe(row, values[row].getBytes(UTF_8)));
        vector.setValueCount(values.length);
        return vector;
    }

    private ArrowRecordBatch unload(FieldVector vector) {
        return own(new VectorUnloader(VectorSchemaRoot.of(own(vector))).getRecordBatch());
    }

    /** Batches are separated by semicolons. Each has the values of any new dictionary, or a plus and those of a delta; a colon; and its codes. */
    private ArrowReader reader(String batches, boolean isFile) throws IOException {
        Schema schema =
                new Schema(List.of(new Field("level", new FieldType(true, new ArrowType.Utf8(), ORDERED), null)));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
        out.write((isFile ? "ARROW1\0\0" : "").getBytes(US_ASCII));
        MessageSerializer.serialize(out, schema);
        List<ArrowBlock> dictionaries = new ArrayList<>();
        List<ArrowBlock> records = new ArrayList<>();
        for (String batch : batches.split("; ", -1)) {
            String[] parts = batch.split(": ", -1);
            if (!parts[0].isEmpty()) {
                ArrowRecordBatch values =
                        unload(strings(parts[0].replace("+", "").split(" ")));
                dictionaries.add(MessageSerializer.serialize(
                        out, new ArrowDictionaryBatch(ORDERED.getId(), values, parts[0].startsWith("+"))));
            }
            int[] codes = Arrays.stream(parts[1].split(" "))
                    .mapToInt(Integer::parseInt)
                    .toArray();
            records.add(MessageSerializer.serialize(out, unload(ints("level", ORDERED, codes))));
        }
        if (!isFile) {
            return own(new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator));
        }
        out.writeIntLittleEndian((int) out.write(new ArrowFooter(schema, dictionaries, records, Map.of()), false));
        out.write("ARROW1".getBytes(US_ASCII));
        return own(new ArrowFileReader(new ByteArrayReadableSeekableByteChannel(bytes.toByteArray()), allocator));
    }
}
