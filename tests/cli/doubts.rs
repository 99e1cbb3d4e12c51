//! Sheets whose rows, zeros or dates could give a wrong result in silence.
