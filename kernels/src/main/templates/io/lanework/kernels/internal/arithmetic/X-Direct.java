// #variants Math=Exact,Floating type=int,long
package io.lanework.kernels.internal.arithmetic;

/** The scalar {@link DirectKernel} of numbers that have the size of $type$s. */
class $Math$$Type$Direct implements DirectKernel {
    static final KernelDispatch<DirectKernel> DISPATCH = new KernelDispatch<>(
            // #if Math=Exact
            "$type$ arithmetic",
            // #else
            "$float$ arithmetic",
            // #end
            new $Math$$Type$Direct(),
            () -> new Vector$Math$$Type$Direct(),
            DirectKernel::warmUp,
            CpuFeature.$TYPE$_SHUFFLES);

    static {
        $define(add, x, y, x + y);
        $define(subtract, x, y, x - y);
        $define(multiply, x, y, x * y);
    }

    // #for op=add,subtract,multiply
    @Override
    public boolean $op$(
            MemorySegment a, long firstOfA, MemorySegment b, long firstOfB, MemorySegment out, long first, int count) {
        $asNative(a, b, out);
        for (int i = 0; i < count; i++) {
            // #if Math=Exact
            try {
                $set(out, first + i, Math.$op$Exact($get(a, firstOfA + i), $get(b, firstOfB + i)));
            } catch (ArithmeticException e) {
                return false;
            }
            // #else
            $float$ x = $Float$.$type$BitsTo$Float$($get(a, firstOfA + i));
            $float$ y = $Float$.$type$BitsTo$Float$($get(b, firstOfB + i));
            $set(out, first + i, $Float$.$float$ToRaw$Type$Bits($$op$(x, y)));
            // #end
        }
        return true;
    }

    // #end
}
