package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Some payloads of a problem as the output columns of one kind, and the rows of a join as text that tests can compare. */
record Selection(Problem problem, JoinKind kind, List<Pick> picks) {
    record Pick(JoinSide side, int payload, Column column) {}

    /** Selects at least one column, of the sides that the kind returns, in any order. */
    static Selection random(Problem problem, JoinKind kind, Sandbox sandbox, SplittableRandom random) {
        List<JoinSide> sides = switch (kind) {
            case INNER, LEFT, RIGHT, FULL -> List.of(JoinSide.values());
            case RIGHT_SEMI, RIGHT_ANTI -> List.of(JoinSide.RIGHT);
            case LEFT_SEMI, LEFT_ANTI, NULL_AWARE_ANTI, MARK -> List.of(JoinSide.LEFT);
        };
        List<Pick> picks = new ArrayList<>();
        for (int count = random.nextInt(1, 5); count > 0; count--) {
            JoinSide side = sides.get(random.nextInt(sides.size()));
            int payload = random.nextInt(problem.payloads().get(side).size());
            picks.add(new Pick(
                    side, payload, problem.payloads().get(side).get(payload).toAnyColumn(sandbox, random)));
        }
        return new Selection(problem, kind, picks);
    }

    Join applyTo(Join join) {
        for (Pick pick : picks) {
            join = join.select(pick.side, pick.column);
        }
        return join;
    }

    List<Column> columns(JoinSide side) {
        return picks.stream()
                .filter(pick -> pick.side == side)
                .map(Pick::column)
                .toList();
    }

    /** The values of the given rows, in their order. */
    List<String> valuesOf(List<Row> rows) {
        return rows.stream()
                .map(row -> text(
                        picks.stream()
                                .map(pick -> row.on(pick.side) < 0
                                        ? null
                                        : problem.payloads()
                                                .get(pick.side)
                                                .get(pick.payload)
                                                .rows()
                                                .get(row.on(pick.side)))
                                .toList(),
                        row.right()))
                .toList();
    }

    List<String> expected(List<Row> rows) {
        return valuesOf(rows).stream().sorted().toList();
    }

    String text(List<Object> values, int mark) {
        return values.stream()
                        .map(value -> value instanceof byte[] bytes
                                ? "x" + HexFormat.of().formatHex(bytes)
                                : String.valueOf(value))
                        .toList()
                + (kind == JoinKind.MARK ? " " + mark : "");
    }

    List<String> read(JoinBatch batch) {
        return read(batch.size(), batch::column, batch::mark);
    }

    private List<String> read(int size, IntFunction<Column> columns, IntFunction<Boolean> marks) {
        List<Column> all = IntStream.range(0, picks.size()).mapToObj(columns).toList();
        assertThat(all.stream().map(Column::type))
                .isEqualTo(picks.stream().map(pick -> pick.column.type()).toList());
        assertThat(all).allMatch(column -> column.size() == size);
        return IntStream.range(0, size)
                .mapToObj(row -> text(
                        all.stream().map(column -> column.get(row)).toList(),
                        kind == JoinKind.MARK ? Row.marked(0, marks.apply(row)).right() : 0))
                .toList();
    }

    List<String> collect(Join join) {
        try (JoinResult result = join.run()) {
            return read((int) result.size(), result::column, result::mark);
        }
    }

    /** Also checks that no two callbacks at once have the same worker. */
    List<String> stream(Join join, int threads) {
        List<String> rows = Collections.synchronizedList(new ArrayList<>());
        Set<Integer> busy = ConcurrentHashMap.newKeySet();
        join.forEachBatch(batch -> {
            assertThat(batch.worker()).isBetween(0, threads - 1);
            assertThat(busy.add(batch.worker())).isTrue();
            rows.addAll(read(batch));
            busy.remove(batch.worker());
        });
        return rows;
    }
}
