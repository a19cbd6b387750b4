package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.ArrayTake;
import io.lanework.arrow.internal.array.Selection;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarBinaryVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.holders.NullableFloat8Holder;
import org.apache.arrow.vector.holders.NullableIntHolder;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Vectors as Arrow Java's own writers make them, and sizes that random ones do not reach. */
class LayoutsTest {
    private static final ArrowType INT = new ArrowType.Int(32, true);

    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void leavesNothingAllocated() {
        allocator.close();
    }

    private static Field parent(String name, FieldType type, Field... children) {
        return new Field(name, type, List.of(children));
    }

    private VectorSchemaRoot take(FieldVector vector, int... rows) {
        return ArrowTable.of(VectorSchemaRoot.of(vector)).take(rows, allocator);
    }

    @Test
    void keepsAMapWhoseChildrenHaveOtherNames() {
        Field entries = parent(
                "pairs",
                FieldType.notNullable(new ArrowType.Struct()),
                Field.notNullable("keys", INT),
                Field.nullable("values", INT));
        try (MapVector map = (MapVector) parent("map", FieldType.nullable(new ArrowType.Map(false)), entries)
                .createVector(allocator)) {
            map.allocateNew();
            StructVector pairs = (StructVector) map.getDataVector();
            map.startNewValue(0);
            pairs.setIndexDefined(0);
            ((IntVector) pairs.getChild("keys")).setSafe(0, 7);
            ((IntVector) pairs.getChild("values")).setSafe(0, 8);
            map.endValue(0, 1);
            map.setValueCount(1);
            try (VectorSchemaRoot taken = take(map, 0)) {
                assertThat(taken.getVector(0).getObject(0)).hasToString("[{\"keys\":7,\"values\":8}]");
            }
        }
    }

    @Test
    void keepsTheValuesAndNullsOfAUnionThatWasWrittenRowByRow() {
        try (UnionVector union = UnionVector.empty("union", allocator)) {
            NullableIntHolder seven = new NullableIntHolder();
            seven.isSet = 1;
            seven.value = 7;
            NullableFloat8Holder half = new NullableFloat8Holder();
            half.isSet = 1;
            half.value = 0.5;
            union.allocateNew();
            union.setSafe(0, seven);
            union.setSafe(2, half);
            union.setValueCount(3);
            try (VectorSchemaRoot taken = take(union, 2, -1, 1, 0)) {
                assertThat(Duck.rows(taken)).containsExactly("[0.5]", "[null]", "[null]", "[7]");
            }
        }
    }

    @Test
    void takes54MillionNullListsOfStrings() {
        int[] rows = new int[54_000_000];
        Field field =
                parent("list", FieldType.nullable(new ArrowType.List()), Field.nullable("item", new ArrowType.Utf8()));
        try (ListVector list = (ListVector) field.createVector(allocator)) {
            list.setValueCount(1);
            try (VectorSchemaRoot taken = take(list, rows)) {
                assertThat(taken.getVector(0).getNullCount()).isEqualTo(rows.length);
                assertThat(allocator.getAllocatedMemory()).isLessThan(6L * rows.length);
            }
        }
    }

    @Test
    void widensRunEndsThatCannotCountTheRows() {
        Field field = parent(
                "runs",
                FieldType.nullable(new ArrowType.RunEndEncoded()),
                Field.notNullable("ends", new ArrowType.Int(16, true)),
                Field.nullable("values", INT));
        try (RunEndEncodedVector runs = (RunEndEncodedVector) field.createVector(allocator)) {
            ((SmallIntVector) runs.getRunEndsVector()).setSafe(0, 1);
            ((IntVector) runs.getValuesVector()).setSafe(0, 7);
            runs.getChildrenFromFields().forEach(child -> child.setValueCount(1));
            runs.setValueCount(1);
            try (VectorSchemaRoot taken = take(runs, new int[40_000])) {
                assertThat(taken.getVector(0).getObject(39_999)).isEqualTo(7);
                assertThat(ArrowColumns.view(taken.getVector(0)).get(39_999)).isEqualTo(7);
            }
        }
    }

    /** The array claims more rows than its bitmap has bits, so a take that counted its nulls would fail. */
    @Test
    void readsNoMoreOfAColumnThanASmallTakeNeeds() {
        Arena arena = Arena.ofAuto();
        MemorySegment values =
                arena.allocateFrom(ValueLayout.JAVA_INT, IntStream.range(0, 64).toArray());
        ArrayData array = ArrayData.of(
                Field.nullable("n", INT), 16_000_000, arena.allocate(8).fill((byte) -1), values);
        try (Operation operation = Operation.begin(Workspace.temporary());
                ArrowBuffers output = new ArrowBuffers(allocator)) {
            Selection rows = Selection.of(MemorySegment.ofArray(new int[] {63, 5}), operation);
            Column taken = ArrayTake.take(array, rows, array.field(), output, operation)
                    .asColumn();
            assertThat(taken.values().toArray(ValueLayout.JAVA_INT)).containsExactly(63, 5);
            assertThatThrownBy(array::nullCount).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void advisesWhatEachCallOffersForStringsThatOutgrowABatch() {
        try (VarCharVector text = new VarCharVector("text", allocator);
                IntVector key = new IntVector("key", allocator);
                IntVector many = new IntVector("many", allocator);
                Workspace workspace = Workspace.builder().memoryLimit(1 << 28).build()) {
            text.setSafe(0, new byte[1 << 20]);
            key.setSafe(0, 0);
            IntStream.range(0, 2048).forEach(row -> many.setSafe(row, 0));
            many.setValueCount(2048);
            VectorSchemaRoot batch = VectorSchemaRoot.of(key, text);
            batch.setRowCount(1);
            ArrowTable table = ArrowTable.of(batch).using(workspace);
            ArrowJoin join = table.join(ArrowTable.of(VectorSchemaRoot.of(many)), "key", "many");
            assertOverflows(() -> join.run(allocator), "use forEachBatch");
            assertOverflows(() -> join.forEachBatch(allocator, 2048, _ -> {}), "lower batchRows");
            assertOverflows(() -> join.sort("key").run(allocator), "use forEachBatch");
            assertOverflows(() -> join.sort("key").forEachBatch(allocator, 2048, _ -> {}), "lower batchRows");
            assertOverflows(() -> table.take(new int[2048], allocator), "take fewer rows at once");
            // A key is bound by no batch.
            try (VectorSchemaRoot groups = join.groupBy("text").count().run(allocator)) {
                assertThat(groups.getVector("count").getObject(0)).isEqualTo(2048L);
            }
        }
    }

    @Test
    @Tag("slow")
    void spreadsViewsOverBuffersOfUnder2GiB() {
        byte[][] values = {new byte[1 << 20], new byte[(1 << 20) + 1], {1, 2, 3}};
        Arrays.fill(values[1], (byte) 7);
        try (ViewVarBinaryVector views = new ViewVarBinaryVector("views", allocator)) {
            IntStream.range(0, values.length).forEach(row -> views.setSafe(row, values[row]));
            views.setValueCount(values.length);
            try (VectorSchemaRoot taken =
                    take(views, IntStream.range(0, 3100).map(row -> row % 3).toArray())) {
                ViewVarBinaryVector many = (ViewVarBinaryVector) taken.getVector(0);
                assertThat(many.getDataBuffers()).hasSizeGreaterThan(1);
                IntStream.range(0, 3100)
                        .filter(row -> row % 50 == 0)
                        .forEach(row -> assertThat(Arrays.equals(many.get(row), values[row % 3]))
                                .isTrue());
            }
        }
    }

    private static void assertOverflows(ThrowingCallable call, String remedy) {
        assertThatThrownBy(call)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("column 'text'", "2147483648 bytes")
                .hasMessageEndingWith(remedy);
    }

    @Test
    void namesAColumnWhoseOffsetsPointNowhere() {
        Field field = parent("list", FieldType.nullable(new ArrowType.List()), Field.nullable("item", INT));
        try (ListVector list = (ListVector) field.createVector(allocator)) {
            list.allocateNew();
            list.startNewValue(0);
            list.endValue(0, 0);
            list.setValueCount(1);
            list.getOffsetBuffer().setInt(Integer.BYTES, 1000);
            assertThatThrownBy(() -> take(list, 0)).hasMessageContainingAll("'list'", "row 0", "1000 elements");
        }
    }
}
