package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.fixtures.Encodings;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dictionaries and views give the answers of the flat column. */
@OnEveryPath
class EncodingsTest {
    private static final Column NAMES = Column.of("Oslo", null, "Lima");

    private static List<String> text(Stream<Object> rows) {
        return rows.map(Values::text).toList();
    }

    @ParameterizedTest
    @EnumSource
    void readTakeFilterConcatAndDecode(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        SegmentAllocator memory = (bytes, _) -> sandbox.allocate(Memory.forTurn(random.nextInt(3)), bytes);
        for (int size : new int[] {0, 1, 70, 300, 1100, 5000}) {
            Values values = Values.random(type, size, random.nextInt(1, 200), random);
            List<Object> rows = values.rows();
            List<String> all = text(rows.stream());
            Column column = type == ColumnType.BINARY && size % 200 == 100
                    ? Encodings.views(values, sandbox, random)
                    : Encodings.dictionary(values, sandbox, random);
            Workspace workspace = sandbox.shrunkWorkspace(random.nextInt(1, 4));
            assertThat(Values.text(column)).isEqualTo(all);
            assertThat(column.nullCount()).isEqualTo(Collections.frequency(rows, null));
            assertThat(Values.text(column.slice(size / 3, size / 2)))
                    .isEqualTo(all.subList(size / 3, size / 3 + size / 2));

            Column flat = Selections.decode(column, memory, workspace);
            assertThat(flat.isFlat()).isTrue();
            assertThat(Values.text(flat)).isEqualTo(all);

            int[] ids = random.ints(random.nextInt(2000), -1, size).toArray();
            Column taken = Selections.take(column, ids, memory, workspace);
            assertThat(Values.text(taken))
                    .isEqualTo(text(IntStream.of(ids).mapToObj(id -> id < 0 ? null : rows.get(id))));
            assertThat(taken.dictionary()).isEqualTo(column.dictionary());

            MemorySegment thirds = sandbox.bitmap(Memory.NATIVE, 2, size, row -> row % 3 == 0);
            Column kept = Selections.filter(column, thirds, 2, memory, workspace);
            assertThat(Values.text(kept))
                    .isEqualTo(text(
                            IntStream.range(0, size).filter(row -> row % 3 == 0).mapToObj(rows::get)));
            assertThat(kept.dictionary()).isEqualTo(column.dictionary());

            List<String> twice = Stream.concat(all.stream(), all.stream()).toList();
            Column shared = Selections.concat(List.of(column, column), memory, workspace);
            assertThat(Values.text(shared)).isEqualTo(twice);
            assertThat(shared.dictionary()).isEqualTo(column.dictionary());
            assertThat(Values.text(
                            Selections.concat(List.of(values.toAnyColumn(sandbox, random), column), memory, workspace)))
                    .isEqualTo(twice);
            try (ColumnBuilder builder = ColumnBuilder.of(type)) {
                builder.append(column);
                builder.append(values.toAnyColumn(sandbox, random));
                assertThat(Values.text(builder.view())).isEqualTo(twice);
            }
            if (type.byteSize() % 16 != 0) {
                assertThat(Bounds.of(column, workspace).toString())
                        .isEqualTo(Bounds.of(values.toColumn(sandbox, random)).toString());
            }
            try (Operation operation = Operation.begin(workspace)) {
                ColumnData compact = Dictionary.compact(ColumnData.openEncoded("column", column, operation), operation);
                assertThat(Values.text(compact)).isEqualTo(all);
                assertThat(compact.entries().size()).isLessThanOrEqualTo(2 * size);
            }
        }
    }

    @Test
    void aDictionaryIsCutDownToTheEntriesInUse(SplittableRandom random) {
        Column entries = Column.of(random.longs(50_000).toArray());
        Column column = Column.ofDictionary(
                Column.of(random.ints(100_000, 0, 10).map(code -> 777 * code).toArray()), entries);
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            assertThat(Dictionary.compact((ColumnData) column, operation)
                            .entries()
                            .size())
                    .isEqualTo(10);
        }
    }

    @Test
    void aSmallBatchTakesNoMemoryForALargeDictionary(Sandbox sandbox) {
        Column entries = Column.ofLongs(sandbox.allocate(Memory.NATIVE, 8 << 20).fill((byte) 0));
        Column column = Column.ofDictionary(Column.of(new int[] {5, 999_999}), entries);
        Workspace workspace = sandbox.own(sandbox.parallel(1).memoryLimit(1 << 16));
        assertThat(Values.text(Predicates.into(Arena.ofAuto()).using(workspace).less(column, 1)))
                .containsExactly("true", "true");
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 3, 1L << 32, Long.MIN_VALUE})
    void aCodeOutOfRangeIsRefused(long code) {
        long[] codes = new long[2000];
        codes[1500] = code;
        for (Column entries : List.of(NAMES, Column.of(new int[3]), Column.of(new byte[3]))) {
            Column column = Column.ofDictionary(Column.of(codes), entries);
            Object constant = entries.type() == ColumnType.BINARY ? "Oslo" : 0;
            for (ThrowingCallable read : List.<ThrowingCallable>of(
                    () -> column.get(1500),
                    () -> Selections.decode(column, Arena.ofAuto()),
                    () -> Predicates.into(Arena.ofAuto()).equal(column, constant))) {
                assertThatIllegalArgumentException()
                        .isThrownBy(read)
                        .withMessageContaining(
                                "the code of row 1500 is " + code + ", but the dictionary has 3 entries");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"-1, 0, 0", "13, 1, 0", "13, -1, 0", "13, -2, 0", "13, 0, -1", "13, 0, 8", "2147483647, 0, 2147483647"})
    void aViewOutsideItsBuffersIsRefused(int length, int buffer, int offset, Sandbox sandbox) {
        for (Memory memory : Memory.values()) {
            Column column = Column.ofBinaryViews(
                    sandbox.copy(memory, 4, new long[] {0, 0, 0, 0, length, 0, buffer, offset}),
                    sandbox.allocate(memory, 20));
            for (ThrowingCallable read : List.<ThrowingCallable>of(
                    () -> column.get(1),
                    () -> Selections.decode(column, Arena.ofAuto()),
                    () -> Predicates.into(Arena.ofAuto()).less(column, "a"))) {
                assertThatIllegalArgumentException()
                        .isThrownBy(read)
                        .withMessageContaining("the view of row 1 names " + length + " bytes");
            }
        }
    }

    @Test
    void refusesWhatHasNoMeaning() {
        Column codes = Column.of(new int[] {0, 1});
        Column cities = Column.ofDictionary(codes, NAMES);
        assertThatIllegalStateException().isThrownBy(cities::values).withMessageContaining("Selections.decode");
        assertThatIllegalStateException().isThrownBy(cities::validityBitmap).withMessageContaining("ask isNull");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.ofDictionary(NAMES, NAMES))
                .withMessageContaining("codes has type BINARY");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.ofDictionary(codes, cities))
                .withMessageContaining("a dictionary themselves");
    }

    @Test
    void aTakeEndsWithTheEntriesThatItShares() {
        Column taken;
        try (ColumnBuilder names = ColumnBuilder.of(ColumnType.BINARY)) {
            names.append(NAMES);
            taken = Selections.take(
                    Column.ofDictionary(Column.of(new int[] {2}), names.view()), new int[] {0}, Arena.ofAuto());
            assertThat(taken.getString(0)).isEqualTo("Lima");
        }
        assertThatIllegalStateException().isThrownBy(() -> taken.getString(0));
    }
}
