package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One worker's use of a {@link DirectKernel}, which leaves a batch that may have overflowed to the {@link OperatorFormula}. */
final class DirectFormula implements Formula {
    private final Operator operator;
    private final KernelDispatch<DirectKernel> kernels;
    private final NativeOperand left;
    private final NativeOperand right;
    private final Formula careful;

    DirectFormula(
            Operator operator, Operand left, Operand right, ColumnType type, Formula careful, Operation operation) {
        this.operator = operator;
        this.left = new NativeOperand(left, type, operation);
        this.right = new NativeOperand(right, type, operation);
        this.careful = careful;
        kernels = DirectKernel.of(type);
    }

    /** Whether there is a kernel, no column needs converting, and the rows repay the native memory that an operand may need. */
    static boolean suits(Operator operator, Operand left, Operand right, ColumnType type, int rows) {
        return rows > Lanes.ROWS
                && (left.isConstant() || left.type() == type)
                && (right.isConstant() || right.type() == type)
                && (operator == Operator.ADD || operator == Operator.SUBTRACT || operator == Operator.MULTIPLY)
                && (type.byteSize() == Integer.BYTES || type.byteSize() == Long.BYTES)
                && DirectKernel.of(type).isSupported();
    }

    @Override
    public boolean tryWrite(int firstRow, int count, MemorySegment values, long[] present) {
        long a = left.read(firstRow, count);
        long b = right.read(firstRow, count);
        for (int i = 0; i < present.length; i++) {
            present[i] = left.present[i] & right.present[i];
        }
        DirectKernel kernel = kernels.pick(count);
        return switch (operator) {
            case ADD -> kernel.add(left.memory, a, right.memory, b, values, firstRow, count);
            case SUBTRACT -> kernel.subtract(left.memory, a, right.memory, b, values, firstRow, count);
            default -> kernel.multiply(left.memory, a, right.memory, b, values, firstRow, count);
        };
    }

    @Override
    public Lanes evaluate(int firstRow, int count) {
        return careful.evaluate(firstRow, count);
    }

    /** Shows an operand in native memory. A constant is repeated for a batch. */
    private static final class NativeOperand {
        final MemorySegment memory;
        final long[] present = new long[Lanes.ROWS / Long.SIZE];
        private final Operand operand;
        private final @Nullable ColumnWindow window;

        NativeOperand(Operand operand, ColumnType type, Operation operation) {
            this.operand = operand;
            if (operand.isConstant()) {
                window = null;
                memory = operation.memory.allocate(ColumnData.bytesFor(type, Lanes.ROWS));
                new OperandReader(operand, type, Lanes.ROWS, operation)
                        .read(0, Lanes.ROWS)
                        .store(type, memory, 0, Lanes.ROWS);
            } else {
                window = new ColumnWindow(operand.column(), operation);
                memory = window.memory();
            }
        }

        /** Makes a batch readable, and returns the index of its first value. */
        long read(int firstRow, int count) {
            operand.readValidity(firstRow, count, present);
            return window == null ? 0 : window.read(firstRow, count);
        }
    }
}
