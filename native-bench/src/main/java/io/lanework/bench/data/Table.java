package io.lanework.bench.data;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A batch whose columns have names, as an engine's catalog would give them. */
public record Table(List<String> names, List<Column> columns) implements Batch {
    public static final Table NO_COLUMNS = new Table(List.of(), List.of());

    public Table {
        if (names.size() != columns.size()) {
            throw new IllegalArgumentException(
                    "the names are " + names + ", but there are " + columns.size() + " columns");
        }
    }

    @Override
    public int size() {
        return columns.isEmpty() ? 0 : columns.getFirst().size();
    }

    /** The first column of this name. */
    public Column get(String name) {
        if (!names.contains(name)) {
            throw new IllegalArgumentException("there is no column " + name + " among " + names);
        }
        return columns.get(names.indexOf(name));
    }

    public Table pick(String... picked) {
        return new Table(List.of(picked), Stream.of(picked).map(this::get).toList());
    }

    /** This table with a further column, or with another in place of the one that has this name. */
    public Table with(String name, Column column) {
        if (!names.contains(name)) {
            return beside(new Table(List.of(name), List.of(column)));
        }
        List<Column> changed = new ArrayList<>(columns);
        changed.set(names.indexOf(name), column);
        return new Table(names, changed);
    }

    public Table beside(Table other) {
        return new Table(
                Stream.concat(names.stream(), other.names.stream()).toList(),
                Stream.concat(columns.stream(), other.columns.stream()).toList());
    }

    public Table named(String... others) {
        return new Table(List.of(others), columns);
    }
}
