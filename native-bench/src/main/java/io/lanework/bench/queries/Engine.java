package io.lanework.bench.queries;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.bench.data.Table;
import io.lanework.joins.Join;
import io.lanework.joins.JoinResult;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.sort.SortResult;
import io.lanework.sort.TableSort;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The little that an engine brings to one run of a plan: tables by name, a workspace, and memory that lasts until the
 * query is over. Each operator runs at once and collects its rows.
 */
public class Engine implements AutoCloseable {
    private final Map<String, Table> tables;
    private final Workspace workspace;
    private final Arena arena = Arena.ofShared();
    private final List<Runnable> cleanUps = new ArrayList<>();

    public Engine(Map<String, Table> tables, Workspace workspace) {
        this.tables = tables;
        this.workspace = workspace;
    }

    public Table table(String name) {
        return Objects.requireNonNull(tables.get(name), name);
    }

    public Predicates predicates() {
        return Predicates.into(arena).using(workspace);
    }

    public Arithmetic arithmetic() {
        return Arithmetic.into(arena).using(workspace);
    }

    public Table filter(Table table, Column condition) {
        return new Table(
                table.names(),
                Selections.filter(table, condition, arena, workspace).columns());
    }

    /** Runs a join that returns some columns of its left side. */
    public Table join(Join join, Table left) {
        return join(join, left, Table.NO_COLUMNS);
    }

    /** Runs a join that returns some columns of each side. */
    public Table join(Join join, Table left, Table right) {
        JoinResult rows = join.select(JoinSide.LEFT, array(left))
                .select(JoinSide.RIGHT, array(right))
                .using(workspace)
                .run();
        cleanUps.add(rows::close);
        return new Table(left.beside(right).names(), rows.columns());
    }

    /** Runs a grouping, and gives its keys and aggregates the names in a list with commas. */
    public Table group(GroupBy groupBy, String names) {
        GroupResult groups = groupBy.using(workspace).run();
        cleanUps.add(groups::close);
        return new Table(List.of(names.split(", ", -1)), groups.columns());
    }

    /** Runs a sort that returns the columns of a table. */
    public Table sort(TableSort sort, Table table) {
        SortResult rows = sort.select(table.columns()).using(workspace).run();
        cleanUps.add(rows::close);
        return new Table(table.names(), rows.columns());
    }

    private static Column[] array(Table table) {
        return table.columns().toArray(Column[]::new);
    }

    @Override
    public void close() {
        cleanUps.forEach(Runnable::run);
        arena.close();
    }
}
