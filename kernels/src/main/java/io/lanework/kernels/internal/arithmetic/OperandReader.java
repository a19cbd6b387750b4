package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import org.jspecify.annotations.Nullable;

/** One worker's reader of an operand, which it converts to a given type. */
final class OperandReader {
    final Operand operand;
    private final ColumnType type;
    private final Lanes lanes;

    /** Null for values that can be copied from where they lie. */
    private final @Nullable ColumnWindow window;

    OperandReader(Operand operand, ColumnType type, int rows, Operation operation) {
        this.operand = operand;
        this.type = type;
        ColumnData column = operand.column();
        lanes = new Lanes(rows, Math.max(Lanes.longsPerValue(type), Lanes.longsPerValue(column.type())));
        window = column.isNarrow() || !column.isFlat() ? new ColumnWindow(column, operation) : null;
        if (operand.isConstant()) {
            load(0, 1);
            convert(0, 1);
            lanes.repeatFirst(type);
        }
    }

    /** Returns some rows as longs of the type. The caller may change them, unless they are a constant's. */
    Lanes read(int firstRow, int count) {
        if (!operand.isConstant()) {
            load(firstRow, count);
            convert(firstRow, count);
        }
        return lanes;
    }

    /** As {@link #read}, for a type that the values can be taken for as they are stored. */
    Lanes readAsStored(int firstRow, int count) {
        if (!operand.isConstant()) {
            load(firstRow, count);
        }
        return lanes;
    }

    private void load(int firstRow, int count) {
        if (window == null) {
            lanes.load(operand.type(), operand.column().values(), firstRow, count);
        } else {
            lanes.load(operand.type(), window.memory(), window.read(firstRow, count), count);
        }
        operand.readValidity(firstRow, count, lanes.present);
    }

    private void convert(int firstRow, int count) {
        lanes.widen(operand.type(), count);
        int done = Conversions.convert(lanes, count, operand.type(), type);
        if (done < count) {
            throw new ArithmeticException("row " + (firstRow + done) + ": " + operand.show(firstRow + done)
                    + " does not fit in " + type + "; cast to a wider type, or make such rows null with ifElse");
        }
    }
}
