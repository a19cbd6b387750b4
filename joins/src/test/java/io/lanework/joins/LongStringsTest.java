package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A batch of these strings on the heap is larger than the memory limit, so each operator has to take fewer at once. */
@InDefaultMode
@OnEveryPath
class LongStringsTest {
    private static final int ROWS = 1024;
    private static final Column IDS = Column.of(IntStream.range(0, ROWS).toArray());

    private final String[] texts = IntStream.range(0, ROWS)
            .mapToObj(row -> row % 100 == 99 ? null : (row % 7) + "x".repeat(row % 5 == 0 ? 3 : 12_000) + row)
            .toArray(String[]::new);
    private final Column strings = Column.of(texts);

    private static Workspace limited(Sandbox sandbox) {
        return sandbox.own(sandbox.parallel(2).memoryLimit(4 << 20));
    }

    private void assertRows(Column found, java.util.function.Predicate<String> test) {
        assertThat(IntStream.range(0, ROWS).mapToObj(found::get))
                .containsExactlyElementsOf(Stream.of(texts)
                        .map(text -> text == null ? null : test.test(text))
                        .toList());
    }

    @Test
    void testsThem(Sandbox sandbox) {
        Predicates is = Predicates.into(Arena.ofAuto()).using(limited(sandbox));
        assertRows(is.startsWith(strings, "3x"), text -> text.startsWith("3x"));
        assertRows(is.endsWith(strings, "7"), text -> text.endsWith("7"));
        assertRows(is.contains(strings, "xxxx", "12"), text -> text.contains("xxxx") && text.contains("12"));
        assertRows(is.in(strings, texts[5], texts[701]), text -> text.equals(texts[5]) || text.equals(texts[701]));
        assertRows(is.between(strings, "2", "4"), text -> text.compareTo("2") >= 0 && text.compareTo("4") <= 0);
        String[] reversed = Arrays.asList(texts.clone()).reversed().toArray(String[]::new);
        Column less = is.less(strings, Column.of(reversed));
        for (int row = 0; row < ROWS; row++) {
            assertThat(less.get(row))
                    .isEqualTo(
                            (texts[row] == null || reversed[row] == null)
                                    ? null
                                    : texts[row].compareTo(reversed[row]) < 0);
        }
    }

    @Test
    void sortsThem(Sandbox sandbox) {
        int[] rows = new int[ROWS];
        Sorts.argsort(OrderBy.of(strings), MemorySegment.ofArray(rows), limited(sandbox));
        assertThat(IntStream.of(rows).mapToObj(row -> texts[row]))
                .isSortedAccordingTo(Comparator.nullsLast(Comparator.naturalOrder()));
    }

    @Test
    void joinsOnThemAndReturnsThem(Sandbox sandbox) {
        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        Join.on(strings, strings)
                .kind(JoinKind.LEFT)
                .select(JoinSide.LEFT, IDS, strings)
                .select(JoinSide.RIGHT, strings)
                .withRowIds()
                .using(limited(sandbox))
                .forEachBatch(batch -> {
                    for (int i = 0; i < batch.size(); i++) {
                        int row = batch.leftRow(i);
                        assertThat(seen.add(row)).isTrue();
                        assertThat(batch.column(0).get(i)).isEqualTo(row);
                        assertThat(batch.column(1).get(i)).isEqualTo(strings.get(row));
                        assertThat(batch.column(2).get(i)).isEqualTo(strings.get(row));
                    }
                });
        assertThat(seen).hasSize(ROWS);
    }

    @Test
    void returnsOneOfThemManyTimesFromATable(Sandbox sandbox) {
        try (JoinTable.Builder builder = JoinTable.builder(
                Join.on(IDS, IDS).select(JoinSide.RIGHT, strings).using(limited(sandbox)), JoinSide.RIGHT)) {
            builder.add(IDS.slice(0, 2), strings.slice(1, 2));
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                probe.start(Column.of(new int[ROWS]));
                int rows = 0;
                for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                    assertThat(batch.column(0).get(batch.size() - 1)).isEqualTo(strings.get(1));
                    rows += batch.size();
                }
                assertThat(rows).isEqualTo(ROWS);
            }
        }
    }
}
