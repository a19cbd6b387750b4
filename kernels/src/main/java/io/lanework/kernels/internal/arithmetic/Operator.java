package io.lanework.kernels.internal.arithmetic;

/** The operators of arithmetic. */
public enum Operator {
    ADD("+", new AddLoops()),
    SUBTRACT("-", new SubtractLoops()),
    MULTIPLY("*", new MultiplyLoops()),
    DIVIDE("/", new DivideLoops()),
    DIVIDE_ROUNDED("/", new DivideRoundedLoops()),
    REMAINDER("%", new RemainderLoops());

    final String symbol;

    @SuppressWarnings("ImmutableEnumChecker") // loops have no state
    final OperatorLoops loops;

    Operator(String symbol, OperatorLoops loops) {
        this.symbol = symbol;
        this.loops = loops;
    }
}
