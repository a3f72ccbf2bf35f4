import numpy as np
from numpy.typing import NDArray

class Model:
    def __init__(
        self,
        character_tokens: NDArray[np.int32],
        byte_tokens: NDArray[np.int32],
        merges: NDArray[np.int32],
        weights: NDArray[np.uint16],
        fixed_point: NDArray[np.int32],
    ) -> None: ...
    def pool(
        self, text: bytes, offsets: NDArray[np.int64], sums: NDArray[np.int64], counts: NDArray[np.int32]
    ) -> None: ...

def fill_int8(sums: NDArray[np.int64], vectors: NDArray[np.int8]) -> None: ...
