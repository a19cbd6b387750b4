package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every type keeps its values, nulls, names and metadata through every operation. */
@OnEveryPath
class PayloadsTest {
    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void leavesNothingAllocated() {
        allocator.close();
    }

    @Test
    void carriesEachFlatType(SplittableRandom random, Sandbox sandbox) throws IOException {
        for (int rows : new int[] {0, 1, 2100}) {
            check(
                    RandomFields.LEAVES.stream()
                            .map(new RandomFields(random)::leaf)
                            .toList(),
                    rows,
                    random,
                    sandbox);
        }
    }

    @ParameterizedTest
    @EnumSource
    void carriesEachTypeWithinEachOther(RandomFields.Nesting outer, SplittableRandom random, Sandbox sandbox)
            throws IOException {
        RandomFields fields = new RandomFields(random);
        List<Field> nested = Stream.concat(
                        RandomFields.LEAVES.stream().map(fields::leaf),
                        Stream.of(RandomFields.Nesting.values()).map(inner -> fields.around(inner, fields.any(0), 0)))
                .map(child -> fields.around(outer, child, 0))
                .toList();
        check(nested, 70, random, sandbox);
    }

    @Test
    void carriesRandomSchemas(SplittableRandom random, Sandbox sandbox) throws IOException {
        RandomFields fields = new RandomFields(random);
        for (int round = 0; round < 80; round++) {
            check(List.of(fields.any(4), fields.any(2)), random.nextInt(1 + random.nextInt(150)), random, sandbox);
        }
    }

    @Test
    void carriesAFixedSizeListThatAWriterPromotedToAUnion() {
        try (FixedSizeListVector lists = FixedSizeListVector.empty("lists", 1, allocator)) {
            UnionVector union = lists.promoteToUnion();
            union.allocateNew();
            union.setType(0, MinorType.INT);
            union.getIntVector().setSafe(0, 7);
            union.setType(1, MinorType.FLOAT8);
            union.getFloat8Vector().setSafe(1, 1.5);
            lists.setNotNull(0);
            lists.setNotNull(1);
            lists.setValueCount(2);
            try (VectorSchemaRoot taken =
                    ArrowTable.of(VectorSchemaRoot.of(lists)).take(new int[] {1, -1, 0}, allocator)) {
                assertThat(IntStream.range(0, 3).mapToObj(taken.getVector(0)::getObject))
                        .containsExactly(List.of(1.5), null, List.of(7));
            }
        }
    }

    /** So many rows that a take would count the nulls of its source first, if it knew how many rows that has. */
    @Test
    void takesManyRowsOfADenseUnion(SplittableRandom random) {
        Field union = new Field(
                "u",
                FieldType.nullable(new ArrowType.Union(UnionMode.Dense, new int[] {0})),
                List.of(Field.notNullable("flag", new ArrowType.Bool())));
        Schema schema = new Schema(List.of(Field.notNullable("id", new ArrowType.Int(32, true)), union));
        try (VectorSchemaRoot batch = RandomBatch.of(schema, 1, random, allocator);
                VectorSchemaRoot taken = ArrowTable.of(batch).take(new int[1 << 25], allocator)) {
            assertThat(Values.get(union, taken.getVector(1), (1 << 25) - 1))
                    .isEqualTo(Values.get(union, batch.getVector(1), 0));
        }
    }

    private void check(List<Field> payloads, int rows, SplittableRandom random, Sandbox sandbox) throws IOException {
        Schema schema = new Schema(
                Stream.concat(Stream.of(Field.notNullable("id", new ArrowType.Int(32, true))), payloads.stream())
                        .toList(),
                Map.of("origin", "test"));
        try (VectorSchemaRoot batch = RandomBatch.of(schema, rows, random, allocator)) {
            ArrowTable table = ArrowTable.of(batch);
            List<List<Object>> input = Values.rows(batch);
            IntVector ids = (IntVector) batch.getVector(0);
            List<List<Object>> byId = IntStream.range(0, rows)
                    .boxed()
                    .sorted(Comparator.comparingInt(ids::get))
                    .map(input::get)
                    .toList();
            int[] picks = random.ints(2L * rows + 1, -1, rows).toArray();

            ArrowSort sort = table.sort("id").using(sandbox.workspace(2));
            try (VectorSchemaRoot sorted = sort.run(allocator)) {
                assertThat(describe(sorted.getSchema().getFields(), true))
                        .isEqualTo(describe(schema.getFields(), true));
                assertHas(sorted, schema, byId);
            }
            try (VectorSchemaRoot taken = table.take(picks, allocator)) {
                assertHas(taken, schema, pick(input, picks, schema));
            }
            checkOuterJoin(table, picks, pick(byId, picks, schema));
            checkReadAll(sort, schema, 1 + rows / 3, byId);
        }
    }

    private static List<List<Object>> pick(List<List<Object>> rows, int[] picks, Schema schema) {
        List<Object> nulls = Collections.nCopies(schema.getFields().size(), null);
        return IntStream.of(picks)
                .mapToObj(row -> row < 0 ? nulls : rows.get(row))
                .toList();
    }

    private void checkOuterJoin(ArrowTable table, int[] keys, List<List<Object>> expected) throws IOException {
        try (IntVector key = new IntVector("key", allocator);
                IntVector place = new IntVector("place", allocator)) {
            for (int row = 0; row < keys.length; row++) {
                key.setSafe(row, keys[row]);
                place.setSafe(row, row);
            }
            VectorSchemaRoot right = VectorSchemaRoot.of(key, place);
            right.setRowCount(keys.length);
            ArrowSort join = table.join(ArrowTable.of(right), "id", "key")
                    .kind(JoinKind.RIGHT)
                    .sort("place");
            try (VectorSchemaRoot joined = join.run(allocator)) {
                assertHas(joined, table.vectors().getSchema(), expected);
            }
        }
    }

    private void checkReadAll(ArrowSort sort, Schema schema, int batchRows, List<List<Object>> expected)
            throws IOException {
        try (BatchReader reader = new BatchReader(schema, allocator)) {
            sort.forEachBatch(allocator, batchRows, reader::add);
            try (VectorSchemaRoot all = ArrowTable.readAll(reader, allocator).vectors()) {
                assertHas(all, schema, expected);
            }
        }
    }

    /** The first columns of {@code batch} are as given, also once Arrow has written and read them. */
    private void assertHas(VectorSchemaRoot batch, Schema schema, List<List<Object>> expected) throws IOException {
        int columns = schema.getFields().size();
        assertThat(describe(batch.getSchema().getFields().subList(0, columns), false))
                .isEqualTo(describe(schema.getFields(), false));
        assertThat(batch.getSchema().getCustomMetadata()).isEqualTo(schema.getCustomMetadata());
        assertRows(batch, columns, expected);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
            writer.writeBatch();
        }
        try (ArrowStreamReader reader =
                new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator)) {
            reader.loadNextBatch();
            assertRows(reader.getVectorSchemaRoot(), columns, expected);
        }
    }

    private static void assertRows(VectorSchemaRoot batch, int columns, List<List<Object>> expected) {
        List<List<Object>> rows = Values.rows(batch);
        assertThat(rows).hasSameSizeAs(expected);
        for (int column = 0; column < columns; column++) {
            assertThat(column(rows, column))
                    .as("%s", batch.getSchema().getFields().get(column))
                    .isEqualTo(column(expected, column));
        }
    }

    private static List<Object> column(List<List<Object>> rows, int column) {
        return rows.stream().map(row -> row.get(column)).toList();
    }

    private static List<Object> describe(List<Field> fields, boolean withNullability) {
        List<Object> parts = new ArrayList<>();
        for (Field field : fields) {
            parts.add(List.of(
                    field.getName(),
                    field.getType(),
                    field.getMetadata(),
                    withNullability && field.isNullable(),
                    describe(field.getChildren(), withNullability)));
        }
        return parts;
    }
}
