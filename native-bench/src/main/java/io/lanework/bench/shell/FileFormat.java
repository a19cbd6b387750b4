package io.lanework.bench.shell;

import io.lanework.arrow.ArrowTable;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** What the shell saves, and which columns each cannot hold as they are. */
enum FileFormat {
    CSV,
    PARQUET,
    ARROW;

    /** Returns the schema of a table that this format can hold. */
    Schema schemaOf(ArrowTable table) {
        try (VectorSchemaRoot none = table.limit(0).toBatch(Shell.allocator)) {
            check(none.getSchema().getFields(), "");
            return none.getSchema();
        }
    }

    private void check(List<Field> fields, String parent) {
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            String name = parent + field.getName();
            boolean keepsName = !name.isEmpty() && names.add(field.getName().toLowerCase(Locale.ROOT));
            String obstacle = this == PARQUET && !keepsName
                    ? "would be renamed, since names must differ in more than case and not be empty"
                    : obstacleIn(field);
            if (obstacle != null) {
                throw new IllegalArgumentException("column '" + name + "' cannot be saved as " + this + ": it "
                        + obstacle + "; leave it out with select"
                        + (field.getDictionary() == null ? ", or use saveArrow" : ""));
            }
            check(field.getChildren(), name + ".");
        }
    }

    private @Nullable String obstacleIn(Field field) {
        if (field.getDictionary() != null) {
            return "lies within a column and is dictionary-encoded";
        }
        if (this == PARQUET && field.getMetadata().containsKey("lanework:order")) {
            return "would lose the order of its dictionary";
        }
        boolean suits = switch (field.getType()) {
            case ArrowType.FloatingPoint type when type.getPrecision() == FloatingPointPrecision.HALF -> this == ARROW;
            case ArrowType.Decimal type when type.getBitWidth() > 128 || type.getScale() < 0 -> this == ARROW;
            case ArrowType.Union _ -> this == ARROW;
            case ArrowType.Interval _, ArrowType.Duration _ -> this != PARQUET; // which cuts them to milliseconds
            default -> true;
        };
        return suits ? null : "has the type " + field.getType();
    }
}
