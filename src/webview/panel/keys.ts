/** Enter and Escape belong to the input method while it composes. Safari ends the composition first, and sends 229. */
export function isComposing(press: KeyboardEvent): boolean {
  return press.isComposing || press.keyCode === 229;
}

/** In a multi-line box, Ctrl+Enter or Cmd+Enter confirms, and Escape cancels. */
export function formKeys(confirm: () => void, cancel?: () => void): (press: KeyboardEvent) => void {
  return (press) => {
    const isConfirm = press.key === 'Enter' && (press.ctrlKey || press.metaKey);
    const act = isConfirm ? confirm : press.key === 'Escape' ? cancel : undefined;
    if (!act || isComposing(press)) return;
    press.preventDefault();
    press.stopPropagation();
    act();
  };
}
