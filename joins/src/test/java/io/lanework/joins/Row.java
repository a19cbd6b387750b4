package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A row of a join, as tests compare it. A mark stands in the place of the right row, as 1, 0 or -1 for null. */
record Row(int left, int right) implements Comparable<Row> {
    /** Takes the left and the right of each row in turn. */
    static List<Row> pairs(int... ids) {
        return IntStream.range(0, ids.length / 2)
                .mapToObj(i -> new Row(ids[2 * i], ids[2 * i + 1]))
                .toList();
    }

    static List<Row> lefts(int... ids) {
        return IntStream.of(ids).mapToObj(id -> new Row(id, -1)).toList();
    }

    static List<Row> marks(Boolean... marks) {
        return IntStream.range(0, marks.length)
                .mapToObj(i -> marked(i, marks[i]))
                .toList();
    }

    static Row marked(int left, Boolean mark) {
        return new Row(left, mark == null ? -1 : mark ? 1 : 0);
    }

    /** Runs a join, and checks that the result's segments agree with its methods. */
    static List<Row> collect(Join join) {
        try (JoinResult result = join.run()) {
            boolean marked = result.marks().byteSize() > 0;
            List<Row> rows = LongStream.range(0, result.size())
                    .mapToObj(i -> marked
                            ? marked(result.leftRow(i), result.mark(i))
                            : new Row(result.leftRow(i), result.rightRow(i)))
                    .toList();
            assertThat(read(rows.size(), result.leftRows(), marked ? result.marks() : result.rightRows())
                            .equals(rows))
                    .isTrue();
            assertThat(result.statistics().rows()).isEqualTo(rows.size());
            return rows;
        }
    }

    /** Streams a join, and checks the size of each batch and that its segments agree with its methods. */
    static List<Row> stream(Join join, int batchSize) {
        List<Row> rows = Collections.synchronizedList(new ArrayList<>());
        JoinStatistics statistics = join.forEachBatch(batch -> {
            assertThat(batch.size()).isBetween(1, batchSize);
            boolean marked = batch.marks().byteSize() > 0;
            List<Row> some = IntStream.range(0, batch.size())
                    .mapToObj(i -> marked
                            ? marked(batch.leftRow(i), batch.mark(i))
                            : new Row(batch.leftRow(i), batch.rightRow(i)))
                    .toList();
            assertThat(read(some.size(), batch.leftRows(), marked ? batch.marks() : batch.rightRows())
                            .equals(some))
                    .isTrue();
            rows.addAll(some);
        });
        assertThat(statistics.rows()).isEqualTo(rows.size());
        return rows;
    }

    private static List<Row> read(int count, MemorySegment left, MemorySegment right) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Row(at(left, i), at(right, i)))
                .toList();
    }

    private static int at(MemorySegment ints, int index) {
        return ints.byteSize() == 0 ? -1 : ints.getAtIndex(ValueLayout.JAVA_INT, index);
    }

    static List<Row> sorted(List<Row> rows) {
        return rows.stream().sorted().toList();
    }

    Row swapped() {
        return new Row(right, left);
    }

    int on(JoinSide side) {
        return side == JoinSide.LEFT ? left : right;
    }

    @Override
    public int compareTo(Row other) {
        return left != other.left ? Integer.compare(left, other.left) : Integer.compare(right, other.right);
    }

    @Override
    public String toString() {
        return "(" + left + ", " + right + ")";
    }
}
