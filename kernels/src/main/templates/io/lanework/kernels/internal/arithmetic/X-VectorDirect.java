// #variants Math=Exact,Floating type=int,long
package io.lanework.kernels.internal.arithmetic;

/** The vector {@link DirectKernel} of numbers that have the size of $type$s. */
final class Vector$Math$$Type$Direct extends $Math$$Type$Direct {
    private static final int LANES = $SPECIES$.length();

    static {
        $define(add, x, y, x.add(y));
        $define(subtract, x, y, x.sub(y));
        $define(multiply, x, y, x.mul(y));
        $define(xor, x, y, x.lanewise(VectorOperators.XOR, y));
    }

    // #for op=add,subtract,multiply
    @Override
    public boolean $op$(
            MemorySegment a, long firstOfA, MemorySegment b, long firstOfB, MemorySegment out, long first, int count) {
        $asNative(a, b, out);
        int whole = count & -LANES;
        // #if Math=Floating
        for (int i = 0; i < whole; i += LANES) {
            $Float$Vector x = $exact(
                    $Float$Vector,
                    Species.$FLOAT$S,
                    $Float$Vector.fromMemorySegment(Species.$FLOAT$S, a, (firstOfA + i) * $bytes$L, Segments.ORDER));
            $Float$Vector y = $exact(
                    $Float$Vector,
                    Species.$FLOAT$S,
                    $Float$Vector.fromMemorySegment(Species.$FLOAT$S, b, (firstOfB + i) * $bytes$L, Segments.ORDER));
            $$op$(x, y).intoMemorySegment(out, (first + i) * $bytes$L, Segments.ORDER);
        }
        boolean fits = true;
        // #else
        // #if op=multiply
        $Vector$ mostOfA = $broadcast(0);
        $Vector$ mostOfB = mostOfA;
        // #else
        $Vector$ wrongSigns = $broadcast(0);
        // #end
        for (int i = 0; i < whole; i += LANES) {
            $Vector$ x = $load(a, firstOfA + i);
            $Vector$ y = $load(b, firstOfB + i);
            $Vector$ result = $$op$(x, y);
            $store(out, first + i, result);
            // #if op=add
            wrongSigns = $carried(wrongSigns.or($xor(x, result).and($xor(y, result))));
            // #end
            // #if op=subtract
            wrongSigns = $carried(wrongSigns.or($xor(x, result).and($xor(x, y))));
            // #end
            // #if op=multiply
            // #if type=int
            mostOfA = $carried(mostOfA.max($xor(x, x.lanewise(VectorOperators.ASHR, 31))));
            mostOfB = $carried(mostOfB.max($xor(y, y.lanewise(VectorOperators.ASHR, 31))));
            // #else
            mostOfA = $carried(mostOfA.or($xor(x, x.add(x))));
            mostOfB = $carried(mostOfB.or($xor(y, y.add(y))));
            // #end
            // #end
        }
        // #if op=multiply
        // #if type=int
        // The complement of a negative int is one less than its magnitude.
        boolean fits = (mostOfA.reduceLanes(VectorOperators.MAX) + 1L) * (mostOfB.reduceLanes(VectorOperators.MAX) + 1L)
                <= Integer.MAX_VALUE;
        // #else
        boolean fits = OperatorLoops.productFits(
                mostOfA.reduceLanes(VectorOperators.OR), mostOfB.reduceLanes(VectorOperators.OR));
        // #end
        // #else
        boolean fits = wrongSigns.reduceLanes(VectorOperators.OR) >= 0;
        // #end
        // #end
        return fits && super.$op$(a, firstOfA + whole, b, firstOfB + whole, out, first + whole, count - whole);
    }

    // #end
}
