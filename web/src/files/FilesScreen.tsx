/** The user's files. */
export function FilesScreen() {
  return (
    <div class="page">
      <h1>Files</h1>
    </div>
  );
}
