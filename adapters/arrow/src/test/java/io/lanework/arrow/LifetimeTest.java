package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.aggregate.GroupBy;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.sort.Sorts;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing reads a vector that is no longer what was viewed. */
class LifetimeTest {
    private static final int ROWS = 5000;

    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void leavesNothingAllocated() {
        allocator.close();
    }

    private static VectorSchemaRoot numbers(BufferAllocator from) {
        IntVector vector = new IntVector("n", from);
        IntStream.range(0, ROWS).forEach(row -> vector.setSafe(row, row));
        vector.setValueCount(ROWS);
        return VectorSchemaRoot.of(vector);
    }

    enum Change {
        CLOSE,
        CLEAR,
        REALLOCATE,
        ALLOCATE_ANEW,
        TRANSFER,
        LOAD,
        SHORTEN;

        void apply(VectorSchemaRoot batch) {
            FieldVector vector = batch.getVector(0);
            switch (this) {
                case CLOSE -> batch.close();
                case CLEAR -> batch.clear();
                case REALLOCATE -> vector.reAlloc();
                case ALLOCATE_ANEW -> {
                    batch.allocateNew();
                    batch.setRowCount(ROWS);
                }
                case TRANSFER -> {
                    try (IntVector other = new IntVector("n", vector.getAllocator())) {
                        vector.makeTransferPair(other).transfer();
                    }
                }
                case LOAD -> {
                    try (VectorSchemaRoot next = numbers(vector.getAllocator());
                            ArrowRecordBatch buffers = new VectorUnloader(next).getRecordBatch()) {
                        new VectorLoader(batch).load(buffers);
                    }
                }
                case SHORTEN -> batch.setRowCount(1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void throwsFromWhateverWasMadeOfAChangedVector(Change change) {
        try (VectorSchemaRoot batch = numbers(allocator);
                VectorSchemaRoot otherBatch = numbers(allocator)) {
            ArrowTable table = ArrowTable.of(batch);
            ArrowTable other = ArrowTable.of(otherBatch);
            ArrowTable filtered = table.filter("n", Comparison.LESS, 9);
            Column condition = Predicates.into(Arena.ofAuto()).less(other.view("n"), 9);
            ArrowJoin join = other.join(table, "n", "n");
            ArrowSort sort = table.sort("n");
            ArrowSort chain = join.sort("n");
            ArrowGroupBy groups = table.groupBy("n").sum("n");
            ArrowJoin residual = other.join(other, "n", "n")
                    .where(Residual.compare(table.view("n"), Comparison.EQUAL, other.view("n")));
            List<ThrowingCallable> uses = new ArrayList<>(List.of(
                    () -> table.view("n"),
                    () -> table.filter("n", Comparison.LESS, 9),
                    () -> table.filter(condition),
                    () -> table.toBatch(allocator),
                    () -> table.take(new int[] {0}, allocator),
                    () -> table.groupBy().count().run(allocator),
                    () -> filtered.toBatch(allocator),
                    join::count,
                    join::explain,
                    residual::count,
                    () -> join.run(allocator),
                    () -> join.forEachBatch(allocator, 9, _ -> {}),
                    () -> join.groupBy("n"),
                    () -> sort.run(allocator),
                    () -> sort.forEachBatch(allocator, 9, _ -> {}),
                    () -> chain.run(allocator),
                    groups::explain,
                    () -> groups.run(allocator)));
            for (Column column : List.of(
                    table.view("n"),
                    table.view("n").slice(1, 2),
                    filtered.view("n"),
                    ArrowColumns.view(batch.getVector(0)))) {
                uses.addAll(List.of(
                        () -> column.get(0),
                        column::values,
                        () -> Sorts.argsort(column),
                        () -> Join.on(column, column).count(),
                        () -> GroupBy.on(column).run().close()));
            }
            change.apply(batch);
            uses.forEach(
                    use -> assertThatIllegalStateException().isThrownBy(use).withMessageContaining("column 'n'"));
        }
    }

    @Test
    void throwsOnceAReaderHasLoadedItsNextBatch() throws IOException {
        try (VectorSchemaRoot batch = numbers(allocator);
                BatchReader reader = new BatchReader(batch.getSchema(), allocator)) {
            reader.add(batch);
            reader.add(batch);
            reader.loadNextBatch();
            ArrowTable first = ArrowTable.of(reader.getVectorSchemaRoot());
            reader.loadNextBatch();
            assertThatIllegalStateException().isThrownBy(() -> first.toBatch(allocator));
            assertThat(ArrowTable.of(reader.getVectorSchemaRoot()).view("n").get(7))
                    .isEqualTo(7);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"[i]", "{'a': i}", "MAP {i: 'm'}", "'a'::ENUM('a', 'b')"})
    void throwsOnceAChildOrADictionaryIsClosed(String value) throws Exception {
        try (Duck duck = new Duck()) {
            var reader = duck.read("SELECT " + value + " AS c FROM range(3) t(i)");
            ArrowTable table = ArrowTable.of(reader.getVectorSchemaRoot(), reader);
            table.vectors().getVector(0).getChildrenFromFields().forEach(FieldVector::close);
            reader.getDictionaryVectors()
                    .values()
                    .forEach(values -> values.getVector().close());
            assertThatIllegalStateException()
                    .isThrownBy(() -> table.toBatch(duck.allocator))
                    .withMessageContaining("column 'c'");
        }
    }

    @Test
    void throwsFromABatchThatIsKeptPastItsCallback() {
        try (VectorSchemaRoot batch = numbers(allocator)) {
            List<Column> kept = new ArrayList<>();
            ArrowTable.of(batch)
                    .sort("n")
                    .forEachBatch(
                            allocator,
                            ROWS,
                            rows -> kept.add(ArrowTable.of(rows).view("n")));
            assertThatIllegalStateException().isThrownBy(() -> kept.getFirst().get(0));
        }
    }

    @Test
    void keepsTheMemoryOfAVectorThatIsClosedDuringACall() {
        assertKeptUntilTheEnd((table, close) -> table.sort("n").forEachBatch(allocator, 9, _ -> close.run()));
        assertKeptUntilTheEnd(
                (table, close) -> table.join(table, "n", "n").forEachBatch(allocator, 9, _ -> close.run()));
        assertKeptUntilTheEnd((table, close) -> table.join(table, "n", "n")
                .where(Residual.of("closes", (_, keep) -> {
                    close.run();
                    Arrays.fill(keep, true);
                }))
                .run(allocator));
    }

    private void assertKeptUntilTheEnd(BiConsumer<ArrowTable, Runnable> use) {
        try (BufferAllocator input = allocator.newChildAllocator("input", 0, Long.MAX_VALUE);
                VectorSchemaRoot batch = numbers(input)) {
            long bytes = input.getAllocatedMemory();
            assertThatIllegalStateException()
                    .isThrownBy(() -> use.accept(ArrowTable.of(batch), () -> {
                        batch.clear();
                        assertThat(input.getAllocatedMemory()).isEqualTo(bytes);
                    }))
                    .withMessageContaining("column 'n'");
            assertThat(input.getAllocatedMemory()).isZero();
        }
    }

    @Test
    void outlastsBeingWrittenOut() {
        try (VarCharVector none = new VarCharVector("s", allocator);
                VectorSchemaRoot batch = numbers(allocator)) {
            for (VectorSchemaRoot written : List.of(batch, VectorSchemaRoot.of(none))) {
                ArrowTable table = ArrowTable.of(written);
                new VectorUnloader(written).getRecordBatch().close();
                try (VectorSchemaRoot copy = table.toBatch(allocator)) {
                    assertThat(Duck.rows(copy)).isEqualTo(Duck.rows(written));
                }
            }
        }
    }
}
