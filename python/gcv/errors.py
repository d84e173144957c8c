"""The exceptions and the warning of this package."""


class Error(Exception):
    """Any failure of an engine or a pipeline. Its text names the cause."""


class SettingsError(Error, ValueError):
    """A parameter, a pipeline's description or a calibration file is wrong."""


class InputError(Error, ValueError):
    """The data cannot be processed."""


class NoDeviceError(Error):
    """There is no GPU, no driver, or no CUDA in this build."""


class OutOfMemoryError(Error, MemoryError):
    """Memory has run out on the host or the device."""


class PipelineWarning(UserWarning):
    """A warning from a pipeline's bus."""
