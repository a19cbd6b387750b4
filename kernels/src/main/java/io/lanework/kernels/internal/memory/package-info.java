/** Scratch memory: the pool of a workspace, its limit, the memory of results, and spill files. */
@NullMarked
package io.lanework.kernels.internal.memory;

import org.jspecify.annotations.NullMarked;
