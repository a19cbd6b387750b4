package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.Fields;
import io.lanework.kernels.internal.column.Lifetime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * What a join or a sort reads: the columns of a table, or those of an earlier join.
 *
 * @param metadata that of the schema
 */
public record Relation(List<TableColumn> columns, int rows, Map<String, String> metadata) implements Lifetime {
    /** Views a batch, and decodes the {@code nested} dictionaries within its columns. */
    public static Relation of(VectorSchemaRoot batch, DictionaryProvider dictionaries, DictionaryProvider nested) {
        int rows = batch.getRowCount();
        List<TableColumn> columns = IntStream.range(0, batch.getFieldVectors().size())
                .mapToObj(i -> TableColumn.of(
                        batch.getSchema().getFields().get(i), batch.getVector(i), rows, dictionaries, nested))
                .toList();
        return new Relation(columns, rows, batch.getSchema().getCustomMetadata());
    }

    @Override
    public void check() {
        columns.forEach(TableColumn::check);
    }

    public TableColumn column(String name) {
        Objects.requireNonNull(name, "name");
        List<TableColumn> named =
                columns.stream().filter(column -> column.name().equals(name)).toList();
        if (named.size() != 1) {
            throw new IllegalArgumentException((named.isEmpty() ? "no column is" : named.size() + " columns are")
                    + " named '" + name + "' in this " + this);
        }
        named.getFirst().check();
        return named.getFirst();
    }

    /** This relation as the side of an outer join that may lack a row. */
    public Relation nullable() {
        return withColumns(columns.stream()
                .map(column -> column.withField(Fields.nullable(column.field)))
                .toList());
    }

    public Relation withColumns(List<TableColumn> changed) {
        return new Relation(changed, rows, metadata);
    }

    @Override
    public String toString() {
        return "table of " + rows + " rows " + columns;
    }
}
